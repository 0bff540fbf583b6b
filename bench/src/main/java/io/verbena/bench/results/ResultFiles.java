package io.verbena.bench.results;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.input.BOMInputStream;

/** Opens saved results or OSU's text, whatever the file is called. Any thread may call. */
public final class ResultFiles {
  private static final int MOST_MEBIBYTES = 64;

  private ResultFiles() {}

  /** Throws {@link IllegalArgumentException} with the file's name and what is wrong with it. */
  public static Results read(Path file) throws IOException {
    try {
      String text = text(file);
      // A log may begin with a bracket, as in "[node1:77] warning", but not with a brace.
      return text.stripLeading().startsWith("{")
          ? Json.parse(text)
          : OsuText.parse(String.valueOf(file.getFileName()), text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static String text(Path file) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new IllegalArgumentException(
          Files.isDirectory(file)
              ? "it is a folder"
              : Files.exists(file) ? "permission is denied" : "there is no such file");
    }
    try (BOMInputStream input =
        BOMInputStream.builder().setPath(file).setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE).get()) {
      Charset charset =
          Charset.forName(Objects.requireNonNullElse(input.getBOMCharsetName(), "UTF-8"));
      byte[] bytes = input.readNBytes(MOST_MEBIBYTES << 20);
      if (input.read() >= 0) {
        throw new IllegalArgumentException("it is larger than " + MOST_MEBIBYTES + " MiB");
      }
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(
          "it is not text in UTF-8, nor in UTF-16 with a byte order mark", e);
    }
  }
}
