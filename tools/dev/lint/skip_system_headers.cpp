// A plug-in for clang-tidy, which otherwise spends half of its time on system headers, to report nothing
// there.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace convlab {
namespace {

using clang::ast_matchers::MatchFinder;

// The whole unit is matched before anything in it, so this is in time to narrow the walk.
class SkipSystemHeaders : public clang::tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  void check(const MatchFinder::MatchResult& result) override {
    std::vector<clang::Decl*> ours;
    for (clang::Decl* declaration : result.Context->getTranslationUnitDecl()->decls()) {
      if (!result.SourceManager->isInSystemHeader(declaration->getLocation())) ours.push_back(declaration);
    }
    result.Context->setTraversalScope(ours);
  }
};

struct Module : clang::tidy::ClangTidyModule {
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<SkipSystemHeaders>("convlab-skip-system-headers");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registered("convlab", "Skips system headers.");

}  // namespace
}  // namespace convlab
