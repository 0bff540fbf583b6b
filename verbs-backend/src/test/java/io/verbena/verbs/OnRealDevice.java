package io.verbena.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the cases on this host's RDMA device, as a program, so that one boot of a guest can. */
public final class OnRealDevice extends TransportCases {
  public static void main(String[] args) throws Exception {
    List<Method> cases =
        Stream.of(TransportCases.class, OnRealDevice.class)
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(method -> method.isAnnotationPresent(Test.class))
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    for (Method method : cases) {
      OnRealDevice instance = new OnRealDevice();
      instance.open();
      method.invoke(instance);
      instance.close();
      System.out.println("passed " + method.getName());
    }
  }

  @Override
  Device.Driver driver() {
    try {
      return new Ibverbs(Native.load(Native.LIBRARY));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void theSurveyNamesTheChoiceAndLeavesNothingOpen() throws IOException {
    long before = openDevices();
    Transport.Survey survey = new VerbsProvider().survey(Settings.defaults());
    assertThat(survey.obstacle()).isNull();
    assertThat(survey.facts()).anyMatch(fact -> fact.contains(": active"));
    assertThat(survey.facts().getLast()).startsWith("would use").contains("GID");
    assertThat(openDevices()).isPositive().isEqualTo(before);
  }

  private static long openDevices() throws IOException {
    long count = 0;
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : (Iterable<Path>) descriptors::iterator) {
        if (Files.isSymbolicLink(descriptor)) {
          String file = Files.readSymbolicLink(descriptor).toString();
          count += file.contains("infiniband") || file.contains("eventfd") ? 1 : 0;
        }
      }
    }
    return count;
  }

  /** Each sleep would otherwise outlast the test. */
  @Test
  void aCompletionOrAWakeEndsASleep() throws Exception {
    Device.Driver driver = driver();
    try (Adapter adapter =
        Adapter.open(driver, Choice.among(driver.ports(), Settings.defaults()), 0)) {
      Thread sleeper = startSleep(adapter.device);
      adapter.device.wake();
      assertThat(sleeper.join(Duration.ofMinutes(1))).isTrue();
      assertThat(adapter.device.arm()).isZero();
      sleeper = startSleep(adapter.device);
      adapter.datagrams.send(
          new byte[8], adapter.address, adapter.device.resolve(adapter.address.route()));
      assertThat(sleeper.join(Duration.ofMinutes(1))).isTrue();
    }
  }

  private static Thread startSleep(Device device) throws InterruptedException {
    Thread sleeper = Thread.ofPlatform().daemon().start(() -> device.sleep(Integer.MAX_VALUE));
    assertThat(sleeper.join(Duration.ofMillis(200))).isFalse();
    return sleeper;
  }
}
