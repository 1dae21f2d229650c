// The reference solutions, in their fast build, loaded into the benchmark's own process.
#pragma once

#include <dlfcn.h>

#include "compiler/module.hpp"
#include "curriculum/installation.hpp"
#include "remote/adapter.hpp"

namespace convlab {

// A module that stays loaded until the program ends.
class LoadedModule {
 public:
  explicit LoadedModule(const Recipe& recipe) {
    void* library = dlopen(build_module(recipe).library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    offers_ = dlsym(library, adapter_symbol);
  }

  template <class Signature>
  Signature* function(const std::string& name) const {
    const Offer* offer = find_offer(offers_, name, typeid(Signature).name());
    if (offer == nullptr) throw std::runtime_error("the adapter does not offer " + name);
    return reinterpret_cast<Signature*>(offer->function);
  }

 private:
  void* offers_ = nullptr;
};

// A solution, with those that it uses.
inline LoadedModule load_solution(const std::string& selector) {
  const Course course(course_folder("chapters"));
  const Exercise& exercise = course.select_one(selector);
  std::vector<const Exercise*> members{&exercise};
  for (const std::string& name : exercise.uses) members.push_back(&course.select_one(name));
  return LoadedModule(fast_recipe(members, course_folder("solutions")));
}

}  // namespace convlab
