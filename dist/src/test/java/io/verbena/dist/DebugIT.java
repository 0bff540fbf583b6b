package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import io.verbena.Mpi;
import io.verbena.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** {@code run --debug}, with the JDK's own debugger interface. */
@Tag("slow")
@Timeout(300)
class DebugIT {
  /** Longer than the job's time limit and a verdict on a stall; if thorough, than all others. */
  private static final Duration STAY = Duration.ofSeconds(Boolean.getBoolean("thorough") ? 70 : 3);

  @TempDir Path folder;

  static class Stops {
    static void main(String[] arguments) {
      Mpi.run(world -> IO.println("sum " + world.allReduceLong(share(world.rank()), Op.SUM)));
    }

    static int share(int rank) {
      return 10 * rank;
    }
  }

  @Test
  void theJobWaitsForARankAtABreakpoint() throws Exception {
    String options = "-n 2 --debug 1 --transport tcp --stall-seconds 1 --timeout 1";
    try (Launch launch = new Launch(folder, job(options, Stops.class))) {
      String port = launch.awaitLines(1).getFirst().replaceAll("\\D", "");
      assertThat(listenersAt(port)).containsExactly("0100007F");
      VirtualMachine rank = attach(port);
      BreakpointEvent stop = runToBreakpoint(rank);
      assertThat(((IntegerValue) stop.thread().frame(0).getArgumentValues().getFirst()).value())
          .isOne();
      assertThat(launch.process.waitFor(STAY)).as("the job has ended").isFalse();
      rank.resume();
      Launch.Result result = launch.finish();
      assertThat(result.error().lines())
          .containsExactly(
              "verbena: --timeout is ignored under --debug",
              "verbena: rank 1 waits for a debugger at 127.0.0.1:" + port);
      assertThat(result.out().lines()).endsWith("sum 10", "sum 10");
      assertThat(result.exitCode()).isZero();
    }
  }

  /** The last four bytes of each address at which the kernel listens on that port. */
  private static List<String> listenersAt(String port) throws IOException {
    Pattern listener =
        Pattern.compile("(\\p{XDigit}{8}):%04X \\S+ 0A ".formatted(Integer.parseInt(port)));
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      if (Files.exists(table)) {
        listener
            .matcher(Files.readString(table))
            .results()
            .forEach(line -> addresses.add(line.group(1)));
      }
    }
    return addresses;
  }

  private static VirtualMachine attach(String port) throws Exception {
    AttachingConnector connector =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(each -> each.name().equals("com.sun.jdi.SocketAttach"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(port);
    return connector.attach(arguments);
  }

  private static BreakpointEvent runToBreakpoint(VirtualMachine rank) throws InterruptedException {
    ClassPrepareRequest loading = rank.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter(Stops.class.getName());
    loading.enable();
    while (true) {
      EventSet events = rank.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof BreakpointEvent stop) {
          return stop;
        }
        if (event instanceof ClassPrepareEvent loaded) {
          EventRequest breakpoint =
              rank.eventRequestManager()
                  .createBreakpointRequest(
                      loaded.referenceType().methodsByName("share").getFirst().location());
          // The rank's other threads then go on answering, which is the harder case.
          breakpoint.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
          breakpoint.enable();
        }
      }
      events.resume();
    }
  }

  @Test
  @DisabledIfEnvironmentVariable(named = "WITHOUT_HOSTS", matches = ".+")
  void aRankOnAnotherHostIsReachedByATunnel() throws Exception {
    try (Hosts hosts = new Hosts(folder, 1);
        Launch launch =
            hosts.start(
                Launch.concat(
                    List.of("sh", "-c", "exec \"$@\" 2>&1", "sh"),
                    job("-H host1 --debug 0", Stops.class)))) {
      assertThat(launch.awaitLines(2))
          .contains(
              "verbena: rank 0 waits for a debugger at 127.0.0.1:5005 on host host1; to have that"
                  + " port here, run: ssh -N -L 5005:127.0.0.1:5005 host1");
      String greeting = "printf JDWP-Handshake | ssh -W 127.0.0.1:5005 host1 | head -c 14";
      assertThat(hosts.shell(greeting)).containsExactly("JDWP-Handshake");
      assertThat(launch.finish().lines()).contains("sum 0");
    }
  }
}
