package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavadocTest {
  @ParameterizedTest
  @ValueSource(strings = {"api", "mpiio", "testing", "compat/openmpi", "compat/mpj"})
  void everyPublicTypeSaysWhichThreadsMayUseIt(String module) throws IOException {
    assertThat(commentsOfPublicTypes(Launch.ROOT.resolve(module, "src/main/java")))
        .isNotEmpty()
        .allSatisfy((type, comment) -> assertThat(comment).as(type).containsIgnoringCase("thread"));
  }

  private static Map<String, String> commentsOfPublicTypes(Path sources) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    Map<String, String> comments = new HashMap<>();
    try (Stream<Path> walk = Files.walk(sources);
        StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, null)) {
      List<Path> files = walk.filter(file -> file.toString().endsWith(".java")).toList();
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null, manager, null, null, null, manager.getJavaFileObjectsFromPaths(files));
      for (CompilationUnitTree unit : task.parse()) {
        for (Tree declared : unit.getTypeDecls()) {
          if (declared instanceof ClassTree type
              && type.getModifiers().getFlags().contains(Modifier.PUBLIC)) {
            comments.put(
                unit.getPackageName() + "." + type.getSimpleName(),
                Trees.instance(task).getDocComment(TreePath.getPath(unit, type)));
          }
        }
      }
    }
    return comments;
  }
}
