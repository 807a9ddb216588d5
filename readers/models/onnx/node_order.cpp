// ONNX asks for sorted nodes, but tools that rewrite models do not always leave them so.
#include <set>

#include "readers/models/onnx/model_file.h"

namespace tiletune::net {
namespace {

// With those that its subgraphs take from around them.
std::set<std::string> names_read_by(const Node& node) {
  std::set<std::string> names(node.inputs.begin(), node.inputs.end());
  for (const auto& [key, attribute] : node.attributes) {
    if (attribute.graph == nullptr) continue;
    const Graph& graph = *attribute.graph;
    std::set<std::string> outer(graph.outputs.begin(), graph.outputs.end());
    for (const Node& inner : graph.nodes) outer.merge(names_read_by(inner));
    for (const Node& inner : graph.nodes) {
      for (const std::string& name : inner.outputs) outer.erase(name);
    }
    for (const std::string& name : graph.inputs) outer.erase(name);
    for (const auto& [name, tensor] : graph.initializers) outer.erase(name);
    names.merge(outer);
  }
  names.erase("");
  return names;
}

}  // namespace

void sort_nodes(Graph& graph, const std::string& path) {
  std::vector<Node> nodes = std::move(graph.nodes);
  std::map<std::string, std::size_t> makers;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::string& name : nodes[i].outputs) makers.emplace(name, i);
  }
  std::vector<std::vector<std::size_t>> followers(nodes.size());
  std::vector<std::size_t> awaited(nodes.size());
  std::set<std::size_t> ready;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::string& name : names_read_by(nodes[i])) {
      if (!makers.contains(name)) continue;
      followers[makers.at(name)].push_back(i);
      ++awaited[i];
    }
    if (awaited[i] == 0) ready.insert(i);
  }
  graph.nodes.clear();
  while (!ready.empty()) {
    const std::size_t next = ready.extract(ready.begin()).value();
    graph.nodes.push_back(std::move(nodes[next]));
    for (const std::size_t follower : followers[next]) {
      if (--awaited[follower] == 0) ready.insert(follower);
    }
  }
  if (graph.nodes.size() != nodes.size()) throw damaged_model(path, "its nodes form a cycle");
}

}  // namespace tiletune::net
