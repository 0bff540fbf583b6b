package io.verbena.pages.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens pages in the headless Chromium on the PATH. Any thread may call. */
public final class Browser {
  private static final List<String> COMMAND =
      List.of(
          "chromium",
          "--headless",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-extensions",
          "--host-resolver-rules=MAP * ~NOTFOUND",
          // The probe looks into the pages, which it holds in frames.
          "--allow-file-access-from-files",
          "--dump-dom");

  private Browser() {}

  /**
   * What Chromium made of a file.
   *
   * @param text all of it, with tooltips and folded tables; tabs part cells, and newlines the rest
   * @param faults on a wide light screen and a narrow dark one: active content, a page that scrolls
   *     sideways, and text that is cut off, overlaps or lacks contrast
   */
  public record View(String text, List<String> faults) {}

  /** Gives a view of each HTML or SVG file. A start takes seconds, so pass all files at once. */
  public static List<View> open(Path scratch, Path... files)
      throws IOException, InterruptedException {
    String without = System.getenv().getOrDefault("WITHOUT_CHROMIUM", "");
    assumeTrue(without.isEmpty(), without);
    Path folder = Files.createTempDirectory(scratch, "browser");
    Path probe = folder.resolve("probe.html");
    try (InputStream source = Browser.class.getResourceAsStream("probe.html")) {
      Files.copy(source, probe);
    }
    String query =
        Stream.of(files)
            .map(file -> "file=" + URLEncoder.encode(file.toUri().toString(), UTF_8))
            .collect(Collectors.joining("&"));
    List<View> views =
        Pattern.compile("<output data-faults=\"(.*?)\">(.*?)</output>")
            .matcher(dump(folder, probe.toUri() + "?" + query))
            .results()
            .map(found -> new View(decode(found.group(2)), decode(found.group(1)).lines().toList()))
            .toList();
    assertThat(views).as(Files.readString(folder.resolve("log"))).hasSize(files.length);
    return views;
  }

  private static String dump(Path folder, String address) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(COMMAND);
    if (System.getProperty("user.name").equals("root")) {
      // Chromium's sandbox refuses to start as root.
      command.add("--no-sandbox");
    }
    command.addAll(List.of("--user-data-dir=" + folder.resolve("profile"), address));
    Process chromium =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("dump").toFile())
            .redirectError(folder.resolve("log").toFile())
            .start();
    try {
      assertThat(chromium.waitFor(3, TimeUnit.MINUTES)).as("Chromium ended").isTrue();
    } finally {
      chromium.descendants().forEach(ProcessHandle::destroyForcibly);
      chromium.destroyForcibly();
    }
    return Files.readString(folder.resolve("dump"));
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, UTF_8);
  }
}
