package io.verbena.launcher.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Values as bytes, for the plans that one process of Verbena hands another. For one thread. */
public final class Words {
  private Words() {}

  /** Each value is written as its text, after that text's length. */
  public static final class Writer {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public void add(Object value) {
      byte[] text = value.toString().getBytes(UTF_8);
      bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(text.length).array());
      bytes.writeBytes(text);
    }

    public void addList(Collection<?> values) {
      add(values.size());
      values.forEach(this::add);
    }

    public void addMap(Map<String, String> values) {
      addList(values.keySet());
      values.values().forEach(this::add);
    }

    public void addSettings(Settings settings) {
      for (Setting setting : Setting.values()) {
        add(settings.get(setting));
      }
    }

    public byte[] toBytes() {
      return bytes.toByteArray();
    }
  }

  /** Takes the values in the order in which they were added. */
  public static final class Reader {
    private final ByteBuffer bytes;

    public Reader(byte[] bytes) {
      this.bytes = ByteBuffer.wrap(bytes);
    }

    public String text() {
      byte[] text = new byte[bytes.getInt()];
      bytes.get(text);
      return new String(text, UTF_8);
    }

    public int number() {
      return Integer.parseInt(text());
    }

    public boolean truth() {
      return Boolean.parseBoolean(text());
    }

    public Path path() {
      return Path.of(text());
    }

    public <T> List<T> list(Supplier<T> element) {
      List<T> values = new ArrayList<>();
      for (int left = number(); left > 0; left--) {
        values.add(element.get());
      }
      return values;
    }

    public List<String> texts() {
      return list(this::text);
    }

    public Map<String, String> map() {
      Map<String, String> values = new LinkedHashMap<>();
      texts().forEach(key -> values.put(key, text()));
      return values;
    }

    public Settings settings() {
      Settings settings = Settings.defaults();
      for (Setting setting : Setting.values()) {
        settings = settings.with(setting.flag(), text());
      }
      return settings;
    }
  }
}
