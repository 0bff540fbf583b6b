/** The {@code verbena} command, and the ranks' line to whatever started them. */
@SuppressWarnings("module") // The module that it exports to is built later.
module io.verbena.launcher {
  requires info.picocli;
  requires io.verbena.linux;
  requires io.verbena.spi;
  requires io.verbena.stalls;
  requires java.compiler;
  requires java.management;
  requires static jdk.compiler;
  requires static org.jspecify;

  // To all, since test runners put the JUnit extension on the class path beside these modules.
  exports io.verbena.launcher;
  exports io.verbena.launcher.rank to
      io.verbena.testing;

  uses java.util.spi.ToolProvider;

  provides io.verbena.spi.ProcessManager.Provider with
      io.verbena.launcher.rank.LauncherProvider,
      io.verbena.launcher.rank.PmiProvider;
  provides io.verbena.spi.Spawner with
      io.verbena.launcher.spawn.JobSpawner;
}
