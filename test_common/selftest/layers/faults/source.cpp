#include "layers/faults/source.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

namespace clconform::layers {
namespace {

/// How a built-in whose name starts in this way goes wrong; `@` is the call. The first that fits is taken.
constexpr std::pair<std::string_view, std::string_view> kWrongCalls[] = {
    {"vstore", "((void)0)"},
    {"write_image", "((void)0)"},
    {"barrier", "((void)0)"},
    {"work_group_barrier", "((void)0)"},
    {"sub_group_barrier", "((void)0)"},
    {"mem_fence", "((void)0)"},
    {"read_mem_fence", "((void)0)"},
    {"write_mem_fence", "((void)0)"},
    {"atomic_work_item_fence", "((void)0)"},
    {"atomic_store", "((void)0)"},
    {"atomic_init", "((void)0)"},
    {"prefetch", "((void)0)"},
    {"wait_group_events", "((void)0)"},
    {"printf", "0"},
    {"async_work_group", "((event_t)0)"},
    // A clock may start anywhere, so it is made to run backwards.
    {"clock_read", "(~@)"},
    // A char converts to the lanes of any vector.
    {"", "(@ + (char)1)"},
};

constexpr std::pair<std::string_view, std::string_view> kWrongTypes[] = {
    {"char", "uchar"}, {"uchar", "char"}, {"short", "ushort"}, {"ushort", "short"}, {"int", "uint"},    {"uint", "int"},
    {"long", "ulong"}, {"ulong", "long"}, {"half", "ushort"},  {"float", "int"},    {"double", "long"},
};

constexpr std::pair<std::string_view, std::string_view> kWrongLanes[] = {
    {"x", "y"},   {"y", "x"},   {"z", "x"},      {"w", "x"},      {"s0", "s1"}, {"s1", "s0"}, {"s2", "s0"},
    {"s7", "s0"}, {"sf", "s0"}, {"even", "odd"}, {"odd", "even"}, {"lo", "hi"}, {"hi", "lo"},
};

constexpr std::string_view kNotBuiltIn[] = {"if",      "for",    "while", "switch", "return", "else",
                                            "defined", "pragma", "elif",  "case",   "case_",  "void"};

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_lower(std::string_view word) { return std::islower(static_cast<unsigned char>(word.front())) != 0; }

/// Words and single characters, which together make up the whole text.
class Tokens {
public:
    explicit Tokens(const std::string &text)
    {
        for (const char c : text)
            if (!all.empty() && is_word(c) && is_word(all.back().back()))
                all.back() += c;
            else
                all.emplace_back(1, c);
    }

    std::string_view at(size_t i) const { return i < all.size() ? std::string_view(all[i]) : "$"; }

    size_t after(size_t i) const
    {
        do
            ++i;
        while (trim(at(i)).empty());
        return i;
    }

    /// The bracket that closes the one at `open`.
    size_t closing(size_t open) const
    {
        for (int depth = 0; open < all.size(); ++open) {
            depth += int{all[open] == "("} - int{all[open] == ")"};
            if (depth == 0)
                break;
        }
        return open;
    }

    std::vector<std::string> all;
};

std::string without_digits(std::string_view word)
{
    return std::string(word.substr(0, word.find_last_not_of("0123456789") + 1));
}

/// One name for all the widths and types of a function.
std::string family_of(std::string_view function)
{
    for (const std::string_view start : {"convert_", "as_"})
        if (function.starts_with(start))
            return std::string(start) + "type";
    return without_digits(function);
}

/// What the program itself defines: its functions and macros, with the first word of each macro's text.
std::map<std::string, std::string> definitions(const Tokens &tokens)
{
    std::map<std::string, std::string> defined;
    for (size_t i = 0; i < tokens.all.size(); ++i)
        if (const size_t next = tokens.after(i); tokens.at(i) == "define") {
            const size_t body = tokens.after(next);
            defined[std::string(tokens.at(next))] = tokens.at(body + 1) == "\n" ? tokens.at(body) : "";
        } else if (tokens.at(next) == "(" && tokens.at(tokens.after(tokens.closing(next))) == "{") {
            defined[tokens.all[i]] = "";
        }
    return defined;
}

struct BuiltInCall {
    std::string family;
    size_t first, last;
};

std::vector<BuiltInCall> built_in_calls(const Tokens &tokens)
{
    const auto defined = definitions(tokens);
    std::vector<BuiltInCall> calls;
    for (size_t i = 0; i < tokens.all.size(); ++i) {
        if (tokens.at(i + 1) != "(" || !is_word(tokens.at(i).front()))
            continue;
        std::string name = tokens.all[i];
        size_t last = tokens.closing(i + 1);
        if (name == "__attribute__") {
            i = last;
            continue;
        }
        if (tokens.at(last + 1) == "(" && (name == "JOIN" || name == "CONVERT" || name == "AS")) {
            // The harness's macros, which paste a function's name together.
            name = name == "JOIN" ? std::string(tokens.at(i + 2)) : lowercase(name) + "_";
            last = tokens.closing(last + 1);
        }
        if (const auto own = defined.find(name); own != defined.end())
            name = own->second;
        if (!name.empty() && is_lower(name) && last < tokens.all.size() && !defined.contains(name) &&
            std::ranges::count(kNotBuiltIn, without_digits(name)) == 0)
            calls.push_back({family_of(name), i, last});
    }
    return calls;
}

/// Not a type in a macro that nothing uses, nor one that the harness puts in every program.
bool is_under_test(const Tokens &tokens, size_t type)
{
    if (tokens.at(type - 2) == "WIDEST_TYPE" || tokens.at(type + 2) == "which")
        return false;
    if (tokens.at(type - 4) != "define")
        return true;
    for (size_t i = type; i < tokens.all.size(); ++i)
        if (tokens.at(i) == tokens.at(type - 2) && tokens.at(i - 2) != "undef" && tokens.at(i - 2) != "define")
            return true;
    return false;
}

} // namespace

std::string miscompile(const std::string &text, const std::function<bool(const std::string &)> &is_chosen)
{
    const Tokens tokens(text);
    std::vector<std::string> changed = tokens.all;
    for (const auto &[family, first, last] : built_in_calls(tokens)) {
        // A clock that stands still, or a work-item that takes itself for the first.
        if ((family.starts_with("clock_read") || family.ends_with("_id") || family == "get_global_offset") &&
            is_chosen("zero:" + family)) {
            changed[first].insert(0, "(");
            changed[last].append(" & 0u)");
        }
        if (!is_chosen("call:" + family))
            continue;
        const std::string_view wrong =
            std::ranges::find_if(kWrongCalls, [&](const auto &row) { return family.starts_with(row.first); })->second;
        if (const size_t call = wrong.find('@'); call != std::string_view::npos) {
            changed[first].insert(0, wrong.substr(0, call));
            changed[last].append(wrong.substr(call + 1));
        } else {
            std::fill(changed.begin() + first, changed.begin() + last, "");
            changed[last] = wrong;
        }
    }
    for (size_t i = 1; i < tokens.all.size(); ++i) {
        // A conversion must follow its type, or the text would not build.
        const bool converts = tokens.at(i).starts_with("convert_") || tokens.at(i).starts_with("as_");
        const size_t start = converts ? tokens.at(i).find('_') + 1 : 0;
        const std::string word = without_digits(tokens.at(i).substr(start));
        for (const auto &[type, wrong] : kWrongTypes)
            if (word == type && is_under_test(tokens, i) && is_chosen("type:" + word))
                changed[i].replace(start, type.size(), wrong);
        for (const auto &[lane, wrong] : kWrongLanes)
            if (tokens.all[i - 1] == "." && tokens.all[i] == lane && is_chosen("lane:" + tokens.all[i]))
                changed[i] = wrong;
    }
    return join(changed, "");
}

} // namespace clconform::layers
