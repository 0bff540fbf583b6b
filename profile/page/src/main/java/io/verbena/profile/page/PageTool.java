package io.verbena.profile.page;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * The launcher's way in. The arguments are the page, the folder of the recordings, the number of
 * ranks, the job's name, and why it failed or nothing. Any thread may call.
 */
public final class PageTool implements ToolProvider {
  /** For {@link java.util.ServiceLoader}. */
  public PageTool() {}

  @Override
  public String name() {
    return "verbena-profile-page";
  }

  @Override
  public int run(PrintWriter out, PrintWriter error, String... arguments) {
    JobProfile job = JobProfile.read(Path.of(arguments[1]), Integer.parseInt(arguments[2]));
    String html = ProfilePage.of(job, arguments[3], arguments[4]).html();
    try {
      // Unlike writeString, this puts up with half of a surrogate pair in a name.
      Files.write(Path.of(arguments[0]), html.getBytes(StandardCharsets.UTF_8));
      return 0;
    } catch (IOException e) {
      error.print(e);
      return 1;
    }
  }
}
