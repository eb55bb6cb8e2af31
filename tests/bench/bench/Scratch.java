package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A temporary home folder, and the programs that run in it. Closing ends them and deletes it, as does Ctrl-C. */
final class Scratch implements AutoCloseable {
    static final String COFFER = System.getProperty("coffer");

    private static final String LIMIT_SECONDS = "900";

    private final Path folder = Files.createTempDirectory(
                    Path.of(System.getProperty("disk", System.getProperty("java.io.tmpdir"))), "coffer-bench")
            .toRealPath();
    private final Map<String, String> variables = new HashMap<>();

    Scratch() throws IOException {
        variables.put("HOME", folder.toString());
        variables.put("COFFER_HOME", path("settings").toString());
        variables.put("COFFER_PASSWORD", "only for a benchmark");
        variables.put("COFFER", COFFER);
        variables.put(
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
        variables.put("PEER_CLASSES", System.getProperty("java.class.path"));
        Files.writeString(path("password"), "only for a benchmark\n");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Path path(String name) {
        return folder.resolve(name);
    }

    Map<String, String> variables() {
        return variables;
    }

    Path randomFile(String name, long size) throws IOException {
        var random = new SplittableRandom(size);
        var block = new byte[1 << 20];
        try (var out = Files.newOutputStream(path(name))) {
            for (long left = size; left > 0; left -= block.length) {
                random.nextBytes(block);
                out.write(block, 0, (int) Math.min(left, block.length));
            }
        }
        return path(name);
    }

    ProcessBuilder builder(String... command) {
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(variables);
        return builder;
    }

    String shell(String script) throws IOException {
        return run("", "bash", "-euo", "pipefail", "-c", script);
    }

    /** Returns what it printed, and throws if it fails. */
    String run(String input, String... command) throws IOException {
        var builder = builder(command).redirectError(path("errors").toFile());
        builder.command().addAll(0, List.of("timeout", LIMIT_SECONDS));
        var process = builder.start();
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        var output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command[0] + " failed: "
                    + Files.readString(path("errors")).lines().limit(5).toList());
        }
        return output;
    }

    @Override
    public synchronized void close() {
        try {
            if (Files.exists(folder)) {
                run("", COFFER, "lock", "--all", "--force");
                shell("for drive in */drive; do fusermount3 -quz \"$drive\" || true; done");
                ProcessHandle.current().children().forEach(ProcessHandle::destroy);
                run("", "rm", "-rf", "--one-file-system", folder.toString());
            }
        } catch (IOException e) {
            System.err.println("Could not clear up " + folder + ": " + e.getMessage());
        }
    }
}
