#include "harness/test.hpp"

REGISTER_PARITY("conversions/test_conversions", {"conversions", "convert"});

REGISTER_PARITY("half/test_half", {"roundTrip", "half_round_trip"},
                {"vload_half", "half_load/vload_half half_load_address/vload_half"},
                {"vloada_half", "half_load/vloada_half half_load_address/vloada_half"},
                {"vstore_half", "half_store/vstore_half/default half_store_address/vstore_half"},
                {"vstore_half_rte", "half_store/vstore_half/rte half_store_address/vstore_half"},
                {"vstore_half_rtn", "half_store/vstore_half/rtn half_store_address/vstore_half"},
                {"vstore_half_rtp", "half_store/vstore_half/rtp half_store_address/vstore_half"},
                {"vstore_half_rtz", "half_store/vstore_half/rtz half_store_address/vstore_half"},
                {"vstorea_half", "half_store/vstorea_half/default half_store_address/vstorea_half"},
                {"vstorea_half_rte", "half_store/vstorea_half/rte half_store_address/vstorea_half"},
                {"vstorea_half_rtn", "half_store/vstorea_half/rtn half_store_address/vstorea_half"},
                {"vstorea_half_rtp", "half_store/vstorea_half/rtp half_store_address/vstorea_half"},
                {"vstorea_half_rtz", "half_store/vstorea_half/rtz half_store_address/vstorea_half"});
