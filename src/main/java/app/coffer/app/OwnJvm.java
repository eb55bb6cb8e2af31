package app.coffer.app;

import static java.util.Objects.requireNonNull;

import app.coffer.control.Connection;
import app.coffer.control.JobMessages;
import app.coffer.control.Message;
import app.coffer.failure.CofferException;
import app.coffer.platform.Environment;
import app.coffer.platform.Os;
import app.coffer.platform.Programs;
import app.coffer.tasks.JobEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts Coffer again, with a daemon's JVM options whatever this process has: under the window's, AES-GCM crawls. */
final class OwnJvm {
    /** A launcher names its file of JVM options here. */
    private static final String OPTIONS_PROPERTY = "coffer.jvm.options";

    private static final String MAIN_CLASS = "app.coffer.Main";
    private static final Duration ENDING_LIMIT = Duration.ofSeconds(10);

    private OwnJvm() {}

    /** Sends a request through the pipe, and passes on the events that answer it. A listener that throws cancels it. */
    static void runJob(ProcessBuilder builder, List<Message> request, JobEvent.Listener listener)
            throws IOException, CofferException {
        var process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        try (var worker = new Connection(process.getInputStream(), process.getOutputStream())) {
            for (var part : request) {
                worker.send(part);
            }
            var message = worker.receive();
            for (; message.type() == Message.Type.EVENT; message = worker.receive()) {
                listener.accept(JobMessages.event(message));
            }
            message.result();
        } finally {
            // One that was cancelled clears up first, and holds its locks until then.
            process.onExit()
                    .completeOnTimeout(process, ENDING_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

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

    static ProcessBuilder builder(Environment environment, String argument) {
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
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS, argument));
        return Programs.ownBuilder(command);
    }

    /** With the settings and the desktop of {@code environment}. */
    static ProcessBuilder forVault(Environment environment, String argument, Path vault) {
        // In the root folder it keeps no other disk or drive busy.
        var builder = builder(environment, argument)
                .directory(requireNonNull(vault.getRoot()).toFile());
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
