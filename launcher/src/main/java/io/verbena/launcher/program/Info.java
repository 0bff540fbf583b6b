package io.verbena.launcher.program;

import io.verbena.launcher.Version;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport.Survey;
import io.verbena.spi.TransportProvider;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code verbena info} prints. For the main thread. */
public final class Info {
  /** The one transport that cannot leave its host. */
  private static final String SHARED_MEMORY = "shm";

  private final String forced;

  /** In order of preference. */
  private final Map<String, Survey> surveys = new LinkedHashMap<>();

  Info(Settings settings, Iterable<TransportProvider> providers) {
    forced = settings.get(Setting.TRANSPORT);
    for (String name : Setting.TRANSPORT.choices()) {
      if (!name.equals(Setting.AUTO)) {
        surveys.put(name, new Survey(List.of(), "its jar is not on the class path"));
      }
    }
    for (TransportProvider provider : providers) {
      surveys.replace(provider.name(), provider.survey(settings));
    }
  }

  public static void main(String[] arguments) {
    System.out.printf(
        "Verbena %s on Java %s, %s %s %s, with %d cores%n",
        Version.text(),
        Runtime.version(),
        System.getProperty("os.name"),
        System.getProperty("os.version"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    List<TransportProvider> providers =
        Setting.TRANSPORT.choices().stream()
            .flatMap(name -> Stream.ofNullable(TransportProvider.named(name)))
            .toList();
    Info info = new Info(Settings.ofProcess(), providers);
    info.lines().forEach(System.out::println);
    System.exit(info.jobsCanStart() ? 0 : 1);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    surveys.forEach(
        (name, survey) -> {
          lines.add("");
          lines.add(name + (isUsable(name) ? ": usable" : ": not usable: " + survey.obstacle()));
          survey.facts().forEach(fact -> lines.add("  " + fact));
        });
    lines.add("");
    List<String> all = List.copyOf(surveys.keySet());
    lines.add("within a host: " + choiceAmong(all));
    List<String> networks = all.stream().filter(name -> !name.equals(SHARED_MEMORY)).toList();
    lines.add("between hosts: " + choiceAmong(networks));
    return lines;
  }

  boolean jobsCanStart() {
    return forced.equals(Setting.AUTO)
        ? surveys.keySet().stream().anyMatch(this::isUsable)
        : isUsable(forced);
  }

  private boolean isUsable(String name) {
    Survey survey = surveys.get(name);
    return survey != null && survey.obstacle() == null;
  }

  private String choiceAmong(List<String> candidates) {
    if (!forced.equals(Setting.AUTO)) {
      String order = Setting.TRANSPORT.flag() + " forces " + forced;
      if (!isUsable(forced)) {
        return "none, since " + order + ", which is not usable";
      }
      return candidates.contains(forced)
          ? forced + ", since " + order
          : "none, since " + order + ", which cannot leave a host";
    }
    List<String> usable = candidates.stream().filter(this::isUsable).toList();
    if (usable.isEmpty()) {
      return "none, since no transport is usable";
    }
    List<String> passedOver = candidates.subList(0, candidates.indexOf(usable.getFirst()));
    String why =
        passedOver.isEmpty()
            ? "auto prefers it"
            : String.join(" and ", passedOver)
                + (passedOver.size() == 1 ? " is" : " are")
                + " not usable";
    String fallbacks = String.join(", then ", usable.subList(1, usable.size()));
    return usable.getFirst()
        + ", since "
        + why
        + (fallbacks.isEmpty() ? "" : "; for a peer without it, " + fallbacks);
  }
}
