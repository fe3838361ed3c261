#include "harness/test.hpp"

// clang-format off
/// Khronos tests four families of operators for each type, at length and quickly.
#define FAMILY(name, covered_by) {name, covered_by}, {"quick_" name, covered_by}
#define OPERATORS(type) \
    FAMILY(#type "_compare", "*/less*/" #type " */greater*/" #type " */*equal/" #type), \
    FAMILY(#type "_logic", "*/bit_*/" #type " */logical_*/" #type " conditional/" #type), \
    FAMILY(#type "_math", "*/add/" #type " */subtract/" #type " */multiply/" #type " */divide/" #type \
                          " */remainder/" #type " unary/plus/" #type " unary/minus/" #type), \
    FAMILY(#type "_shift", "*/shift_*/" #type)
// clang-format on

REGISTER_PARITY("integer_ops/test_integer_ops", OPERATORS(char), OPERATORS(uchar), OPERATORS(short), OPERATORS(ushort),
                OPERATORS(int), OPERATORS(uint), OPERATORS(long), OPERATORS(ulong),
                {"extended_bit_ops_extract", "bitfield_extract_*"}, {"extended_bit_ops_insert", "bitfield_insert"},
                {"extended_bit_ops_reverse", "bit_reverse"}, {"integer_abs", "builtin/abs"},
                {"integer_abs_diff", "builtin/abs_diff"}, {"integer_addAssign", "assign/add"},
                {"integer_add_sat", "builtin/add_sat"}, {"integer_andAssign", "assign/bit_and"},
                {"integer_clamp", "builtin/clamp scalar_limits/clamp"}, {"integer_clz", "builtin/clz"},
                {"integer_ctz", "builtin/ctz"}, {"integer_divideAssign", "assign/divide"},
                {"integer_dot_product", "dot_product"}, {"integer_exclusiveOrAssign", "assign/bit_xor"},
                {"integer_hadd", "builtin/hadd"}, {"integer_mad24", "fast/mad24"}, {"integer_mad_hi", "builtin/mad_hi"},
                {"integer_mad_sat", "builtin/mad_sat"}, {"integer_max", "builtin/max scalar_limits/max"},
                {"integer_min", "builtin/min scalar_limits/min"}, {"integer_moduloAssign", "assign/remainder"},
                {"integer_mul24", "fast/mul24"}, {"integer_mul_hi", "builtin/mul_hi"},
                {"integer_multiplyAssign", "assign/multiply"}, {"integer_orAssign", "assign/bit_or"},
                {"integer_rhadd", "builtin/rhadd"}, {"integer_rotate", "builtin/rotate"},
                {"integer_sub_sat", "builtin/sub_sat"}, {"integer_subtractAssign", "assign/subtract mixed_types"},
                {"integer_upsample", "upsample"}, {"popcount", "builtin/popcount"},
                {"unary_ops_decrement", "step/decrement"}, {"unary_ops_full", "step"},
                {"unary_ops_increment", "step/increment"}, {"vector_scalar", "beside_scalar mixed_types"});

REGISTER_PARITY("relationals/test_relationals", {"relational_all", "reduction/all"},
                {"relational_any", "reduction/any"}, {"relational_bitselect", "bitselect"},
                {"relational_isequal", "relation/isequal relation/equal"},
                {"relational_isgreater", "relation/isgreater relation/greater"},
                {"relational_isgreaterequal", "relation/isgreaterequal relation/greater_equal"},
                {"relational_isless", "relation/isless relation/less"},
                {"relational_islessequal", "relation/islessequal relation/less_equal"},
                {"relational_islessgreater", "relation/islessgreater"},
                {"relational_isnotequal", "relation/isnotequal relation/not_equal"},
                {"relational_select_signed", "select/*/char select/*/short select/*/int select/*/long"},
                {"relational_select_unsigned", "select/*/u*"}, {"shuffle_array_cast", "move_lanes/array_cast"},
                {"shuffle_built_in", "permute*/*/shuffle"}, {"shuffle_built_in_dual_input", "permute*/*/shuffle2"},
                {"shuffle_copy", "move_lanes/copy"}, {"shuffle_function_call", "move_lanes/function_call"});

// clang-format off
#define SELECT(type, condition) \
    {"select_" #type "_" #condition, "select/" #type "/" #condition}, \
    {"select_" #type "_u" #condition, "select/" #type "/u" #condition}
// clang-format on

REGISTER_PARITY("select/test_select", SELECT(char, char), SELECT(uchar, char), SELECT(short, short),
                SELECT(ushort, short), SELECT(int, int), SELECT(uint, int), SELECT(long, long), SELECT(ulong, long),
                SELECT(half, short), SELECT(float, int), SELECT(double, long));
