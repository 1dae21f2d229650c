// The last four exercises together.
#include "06_graph/graph.hpp"
#include "remote/adapter.hpp"

namespace convlab::graph {

CONVLAB_ADAPTER(OFFER(remove_zeroing), OFFER(lifetimes), OFFER(merge_variables), OFFER(memory_plan))

}  // namespace convlab::graph
