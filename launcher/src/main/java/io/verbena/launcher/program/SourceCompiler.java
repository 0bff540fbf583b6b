package io.verbena.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a source file, and the sources beside it that it uses, by {@code java}'s rules. */
final class SourceCompiler {
  /**
   * @param root the folder that packages start from
   * @param inputs every file that the classes depend on
   * @param sources the text of those inputs that were compiled
   */
  record Result(String mainClass, Path root, List<String> inputs, Map<String, String> sources) {}

  private final Path source;
  private final List<Path> classPath;
  private final List<String> options;
  private final Set<String> inputs = new TreeSet<>();
  private final Map<String, String> sources = new HashMap<>();
  private final List<String> mainClasses = new ArrayList<>();

  SourceCompiler(Path source, List<Path> classPath, List<String> options) {
    this.source = source;
    this.classPath = classPath;
    this.options = options;
  }

  /** The folder is made only once there are classes to put in it. */
  Result compileInto(Path folder) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw LaunchException.program("running " + source + " takes a JDK, and this is a JRE");
    }
    List<JavaFileObject> unit = List.of(mainFile());
    List<String> allOptions = new ArrayList<>(options);
    allOptions.addAll(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source"));
    allOptions.addAll(List.of("-d", folder.toString()));
    Path root;
    StringWriter errors = new StringWriter();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      JavacTask parser =
          (JavacTask) compiler.getTask(new StringWriter(), files, null, options, null, unit);
      root = sourceRoot(parser.parse().iterator().next());
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      JavacTask task =
          (JavacTask) compiler.getTask(errors, recording(files), null, allOptions, null, unit);
      task.addTaskListener(observer(task));
      if (!task.call()) {
        throw LaunchException.program(source + " does not compile:\n" + errors.toString().strip());
      }
    } catch (IllegalArgumentException badOption) {
      throw LaunchException.usage("cannot compile " + source + ": " + badOption.getMessage());
    }
    if (mainClasses.isEmpty()) {
      throw LaunchException.program(source + " has no main method");
    }
    for (Path entry : classPath) {
      if (!Files.isDirectory(entry)) {
        inputs.add(entry.toString());
      }
    }
    inputs.addAll(sources.keySet());
    return new Result(mainClasses.getFirst(), root, List.copyOf(inputs), sources);
  }

  private JavaFileObject mainFile() throws IOException {
    String text = new String(Files.readAllBytes(source), UTF_8);
    return new SimpleJavaFileObject(source.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public String getName() {
        return source.toString();
      }

      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      // As with java, a public class need not be named after its file.
      @Override
      public boolean isNameCompatible(String name, Kind kind) {
        return kind == Kind.SOURCE && !name.endsWith("-info");
      }
    };
  }

  /** The folder that the file's package starts from, or its own if the names do not match. */
  private Path sourceRoot(CompilationUnitTree unit) {
    Path folder = source.toAbsolutePath().resolve("..").normalize();
    if (unit.getPackageName() == null) {
      return folder;
    }
    Path packagePath = Path.of(unit.getPackageName().toString().replace('.', '/'));
    return folder.endsWith(packagePath)
        ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
        : folder;
  }

  /** Notes the loose class files that the compiler considers, whose constants it may copy. */
  private JavaFileManager recording(StandardJavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public String inferBinaryName(Location location, JavaFileObject file) {
        if (location == StandardLocation.CLASS_PATH && "file".equals(file.toUri().getScheme())) {
          inputs.add(Path.of(file.toUri()).toString());
        }
        return super.inferBinaryName(location, file);
      }

      // The file runs on the class path, even if it lies in a module's sources.
      @Override
      public @Nullable JavaFileObject getJavaFileForInput(
          Location location, String name, JavaFileObject.Kind kind) throws IOException {
        return location == StandardLocation.SOURCE_PATH && name.equals("module-info")
            ? null
            : super.getJavaFileForInput(location, name, kind);
      }

      @Override
      public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof SimpleJavaFileObject || super.contains(location, file);
      }
    };
  }

  private TaskListener observer(JavacTask task) {
    return new TaskListener() {
      @Override
      public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE) {
          noteSource(event.getSourceFile());
        } else if (event.getKind() == TaskEvent.Kind.ENTER
            && event.getSourceFile().toUri().equals(source.toUri())) {
          noteMainClasses(task, event.getCompilationUnit());
        }
      }
    };
  }

  private void noteSource(JavaFileObject file) {
    try {
      sources.put(Path.of(file.toUri()).toString(), file.getCharContent(true).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first class wins if it has a main method, then the one named after the file. */
  private void noteMainClasses(JavacTask task, CompilationUnitTree unit) {
    List<String> others = new ArrayList<>();
    boolean first = true;
    for (var declaration : unit.getTypeDecls()) {
      if (Trees.instance(task).getElement(TreePath.getPath(unit, declaration))
          instanceof TypeElement type) {
        if (ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
            .anyMatch(SourceCompiler::isMain)) {
          boolean preferred = first || source.endsWith(type.getSimpleName() + ".java");
          (preferred ? mainClasses : others).add(task.getElements().getBinaryName(type).toString());
        }
        first = false;
      }
    }
    mainClasses.addAll(others);
  }

  private static boolean isMain(ExecutableElement method) {
    return method.getSimpleName().contentEquals("main")
        && !method.getModifiers().contains(Modifier.PRIVATE)
        && method.getParameters().size() <= 1;
  }
}
