// The benchmark's program: what `clang -cc1` does, linked from Debian's static libraries.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/TargetSelect.h>

static void registerNoPasses(llvm::PassBuilder &)
{
}

// The code generator calls this, and Debian packages Polly only as a shared library.
llvm::PassPluginLibraryInfo getPollyPluginInfo()
{
	return {LLVM_PLUGIN_API_VERSION, "no Polly", "", registerNoPasses};
}

static void registerTargets()
{
	llvm::InitializeAllTargets();
	llvm::InitializeAllTargetMCs();
	llvm::InitializeAllAsmPrinters();
	llvm::InitializeAllAsmParsers();
}

static bool takeArguments(clang::CompilerInstance &instance, llvm::ArrayRef<const char *> command)
{
	instance.createDiagnostics();
	bool understood = clang::CompilerInvocation::CreateFromArgs(
		instance.getInvocation(), command.drop_front(), instance.getDiagnostics(),
		command.front());
	// Again, now with the warning options that the arguments gave.
	instance.createDiagnostics();
	return understood;
}

int main(int count, const char **arguments)
{
	registerTargets();
	clang::CompilerInstance instance;
	if (!takeArguments(instance, llvm::ArrayRef(arguments, count)))
		return 2;
	return clang::ExecuteCompilerInvocation(&instance) ? 0 : 1;
}
