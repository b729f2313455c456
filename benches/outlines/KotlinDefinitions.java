import com.intellij.openapi.util.Disposer;
import com.intellij.psi.util.PsiTreeUtil;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jetbrains.kotlin.cli.jvm.compiler.EnvironmentConfigFiles;
import org.jetbrains.kotlin.cli.jvm.compiler.KotlinCoreEnvironment;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.*;

/** Prints the path, line and name of each type and function that the Kotlin compiler finds in the given files. */
class KotlinDefinitions {
    public static void main(String[] paths) throws Exception {
        var environment = KotlinCoreEnvironment.createForProduction(
                Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var parser = new KtPsiFactory(environment.getProject(), false);
        for (String path : paths) {
            String text = Files.readString(Path.of(path)).replace("\r\n", "\n");
            for (var found : PsiTreeUtil.findChildrenOfType(parser.createFile(text), KtNamedDeclaration.class)) {
                boolean isType = found instanceof KtTypeAlias || found instanceof KtClassOrObject;
                boolean counts = found instanceof KtNamedFunction || isType && !(found instanceof KtEnumEntry);
                if (counts && found.getNameIdentifier() != null) {
                    String before = text.substring(0, found.getNameIdentifier().getTextOffset());
                    long line = 1 + before.chars().filter(c -> c == '\n').count();
                    System.out.println(path + "\t" + line + "\t" + found.getName());
                }
            }
        }
        // The compiler's own threads would keep the program alive.
        System.exit(0);
    }
}
