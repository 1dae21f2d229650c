// A plug-in for clang-tidy, which otherwise spends most of its time on system headers, to report nothing
// there.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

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

// Functions in system headers are then only declared, unless the language needs their bodies, as for
// constexpr.
class SystemBodySkipper : public clang::ASTConsumer {
 public:
  bool shouldSkipFunctionBody(clang::Decl* function) override {
    return function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
  }
};

class SkipSystemBodies : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<SystemBodySkipper>();
  }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<SkipSystemBodies> also_registered("convlab",
                                                                           "Skips system functions.");

}  // namespace
}  // namespace convlab
