package io.verbena.launcher.options;

import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the launcher must know of the {@code java} command's own options. */
final class JavaSyntax {
  private static final List<String> WITH_VALUE =
      List.of(
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--limit-modules",
          "--add-exports",
          "--add-opens",
          "--add-reads",
          "--patch-module",
          "--enable-native-access",
          "--source");

  private static final List<String> PREFIXES =
      List.of("-D", "-X", "-agentlib:", "-agentpath:", "-javaagent:");

  /** These stand alone, or go on after a colon or an equals sign. */
  private static final List<String> NAMES =
      List.of(
          "-ea",
          "-da",
          "-esa",
          "-dsa",
          "-enableassertions",
          "-disableassertions",
          "-enablesystemassertions",
          "-disablesystemassertions",
          "-verbose",
          "-server",
          "-showversion",
          "--show-version",
          "--enable-preview",
          "--finalization",
          "--illegal-native-access",
          "--sun-misc-unsafe-memory-access");

  private JavaSyntax() {}

  /** Whether the next word belongs to this one. */
  static boolean takesValue(String word) {
    return WITH_VALUE.contains(word);
  }

  /** The same option as one word. */
  static String join(String option, String value) {
    return (option.equals("-p") ? "--module-path" : option) + "=" + value;
  }

  static boolean isOption(String word) {
    for (String prefix : PREFIXES) {
      if (word.startsWith(prefix)) {
        return true;
      }
    }
    String name = word.split("=", 2)[0].split(":", 2)[0];
    return NAMES.contains(name) || WITH_VALUE.contains(name);
  }

  /** The words of an {@code @file}: apart at white space outside quotes, without comments. */
  static List<String> readArgumentFile(String file) {
    try {
      String text = Files.readString(Path.of(file)).replace('\uFEFF', ' ');
      StreamTokenizer tokens = new StreamTokenizer(new StringReader(text));
      tokens.resetSyntax();
      tokens.wordChars('!', 255);
      tokens.whitespaceChars(0, ' ');
      tokens.quoteChar('"');
      tokens.quoteChar('\'');
      tokens.commentChar('#');
      List<String> words = new ArrayList<>();
      while (tokens.nextToken() != StreamTokenizer.TT_EOF) {
        String word = tokens.sval;
        if (tokens.ttype != StreamTokenizer.TT_WORD
            && !words.isEmpty()
            && words.getLast().endsWith("=")) {
          word = words.removeLast() + word;
        }
        if (word.startsWith("@")) {
          throw LaunchException.usage("@" + file + " names another argument file, " + word);
        }
        words.add(word);
      }
      return words;
    } catch (CharacterCodingException e) {
      throw LaunchException.usage("the argument file " + file + " is not UTF-8 text; save it so");
    } catch (IOException e) {
      throw LaunchException.usage("cannot read the argument file " + file + ": " + e);
    }
  }
}
