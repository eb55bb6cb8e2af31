package app.coffer.os.process;

import static java.util.Objects.requireNonNull;

import app.coffer.os.Environment;
import app.coffer.os.Os;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Coffer again, with a daemon's JVM options whatever this process has: under the window's, AES-GCM crawls. */
public final class OwnJvm {
    /** The one argument that makes the executable a worker. It is no part of the command line's contract. */
    public static final String WORKER = "--work-from-pipe";

    /** A launcher names its file of JVM options here. */
    private static final String OPTIONS_PROPERTY = "coffer.jvm.options";

    /** Windows' launcher names the program that starts a worker, since {@code javaw.exe} fails in some folders. */
    private static final String WORKER_PROPERTY = "coffer.worker";

    /** The window's launcher names a class path without the window's libraries here. */
    private static final String CLASS_PATH_PROPERTY = "coffer.worker.class.path";

    static final String MAIN_CLASS = "app.coffer.Main";

    private OwnJvm() {}

    /** The JVM does not notice that a cache is older than the jar, and would run the old code. */
    private static List<String> archiveBeside(Path options) {
        var cache = options.resolveSibling("daemon.aot");
        var classes = options.resolveSibling("commands.jsa");
        if (cache.toFile().lastModified()
                > options.resolveSibling("coffer.jar").toFile().lastModified()) {
            return List.of("-XX:AOTCache=" + cache);
        }
        return Files.exists(classes) ? List.of("-XX:SharedArchiveFile=" + classes) : List.of();
    }

    static boolean hasOwnLauncher() {
        return System.getProperty(WORKER_PROPERTY) != null;
    }

    private static List<String> java(Environment environment) {
        // javaw has no console, so closing the one that started it does not end it.
        var java =
                Path.of(System.getProperty("java.home"), "bin", environment.os() == Os.WINDOWS ? "javaw.exe" : "java");
        var command = new ArrayList<>(List.of(java.toString()));
        var options = System.getProperty(OPTIONS_PROPERTY);
        if (options != null) {
            command.add("@" + options);
            command.addAll(archiveBeside(Path.of(options)));
        } else {
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        // These outrank whatever JAVA_TOOL_OPTIONS asks for.
        command.addAll(List.of("-XX:-HeapDumpOnOutOfMemoryError", "-XX:+DisableAttachMechanism"));
        var classPath = System.getProperty(CLASS_PATH_PROPERTY, System.getProperty("java.class.path"));
        command.addAll(List.of("-cp", classPath, MAIN_CLASS));
        return command;
    }

    /** With the settings and the desktop of {@code environment}. */
    public static ProcessBuilder builder(Environment environment, String argument) {
        var command =
                hasOwnLauncher() ? new ArrayList<>(List.of(System.getProperty(WORKER_PROPERTY))) : java(environment);
        command.add(argument);
        // In the root folder it keeps no other disk or drive busy.
        var builder = Programs.ownBuilder(command)
                .directory(requireNonNull(Path.of(command.getFirst()).getRoot()).toFile());
        var home = environment.cofferHome();
        if (home != null) {
            builder.environment().put("COFFER_HOME", home.toString());
        }
        builder.environment().put("HOME", environment.userHome().toString());
        for (var bus : List.of("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS")) {
            builder.environment().compute(bus, (_, _) -> environment.get(bus));
        }
        return builder;
    }
}
