package io.verbena.launcher.job;

import io.verbena.launcher.agent.Recordings;
import io.verbena.launcher.agent.Sweeper;
import io.verbena.launcher.job.Referee.Verdict;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Quietly;
import io.verbena.launcher.support.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.spi.ToolProvider;

/** Keeps the ranks' {@link Recordings}, and has the page made of them. Any thread may call. */
public final class Profile {
  private static final String TOOL = "verbena-profile-page";

  private final Path page;
  private final JobRequest request;
  private final List<Path> tools;
  private final Path folder;
  private final Sweeper sweeper;

  /** Refuses a page that could not be written. */
  public Profile(Path page, JobRequest request, Installation installation) throws IOException {
    this.page = page;
    this.request = request;
    tools = installation.toolJars(Dialect.NONE);
    requireWritable(page);
    folder = Files.createTempDirectory("verbena-profile");
    sweeper = new Sweeper(folder);
  }

  /** If the name were left out, the program's own file would be taken for it. */
  public static Path pageNamed(String word) {
    if (!word.matches("(?is).*\\.html?")) {
      throw LaunchException.usage(
          "--profile is " + Text.quote(word) + ", but must be a file whose name ends in .html");
    }
    return Path.of(word);
  }

  private static void requireWritable(Path page) {
    String cause;
    if (!Files.isDirectory(page.toAbsolutePath().resolveSibling(""))) {
      cause = "there is no folder " + page.getParent();
    } else if (Files.exists(page) && !Files.isRegularFile(page)) {
      cause = "it is not a plain file";
    } else {
      try {
        boolean isNew = !Files.exists(page, LinkOption.NOFOLLOW_LINKS);
        Files.write(page, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (isNew) {
          Files.delete(page);
        }
        return;
      } catch (IOException e) {
        cause = e.toString();
      }
    }
    throw LaunchException.usage("cannot write the profile to " + page + ": " + cause);
  }

  /** The page tells of a recording that could not be kept. */
  void keep(ControlMessage recording) {
    String ending = recording.key().equals(Recordings.LAST) ? Recordings.LAST : Recordings.EARLY;
    Quietly.run(() -> Files.write(folder.resolve(recording.rank() + ending), recording.data()));
  }

  /** Writes the page, and gives the job's verdict with a word on that. */
  public Verdict finish(Verdict verdict) throws InterruptedException {
    String failure;
    try {
      failure = write(verdict);
    } catch (IOException e) {
      failure = e.toString();
    } finally {
      sweeper.sweep();
    }
    String words =
        failure.isEmpty()
            ? "the profile is in " + page
            : "cannot write the profile to " + page + ": " + failure;
    return new Verdict(
        verdict.exitCode() == 0 && !failure.isEmpty() ? 1 : verdict.exitCode(),
        verdict.message().isEmpty()
            ? words
            : verdict.message().stripTrailing() + "\nverbena: " + words);
  }

  /** The page's libraries are loaded only now. Gives what went wrong, or nothing. */
  private String write(Verdict verdict) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : tools) {
      jars.add(jar.toUri().toURL());
    }
    StringJoiner title = new StringJoiner(" : ");
    request.programs().forEach(program -> title.add(program.name()));
    String[] arguments = {
      page.toString(), folder.toString(), "" + request.ranks(), title.toString(), verdict.message()
    };
    try (URLClassLoader loader = new URLClassLoader(jars.toArray(new URL[0]))) {
      for (ToolProvider tool : ServiceLoader.load(ToolProvider.class, loader)) {
        if (tool.name().equals(TOOL)) {
          StringWriter complaints = new StringWriter();
          PrintWriter out = new PrintWriter(complaints);
          return tool.run(out, out, arguments) == 0 ? "" : complaints.toString();
        }
      }
    }
    return "this installation lacks " + TOOL + ".jar";
  }
}
