package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A contestant's drive, from its unlock to its lock. */
final class Mounted implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(20);

    private final Scratch scratch;
    private final Contestant contestant;
    private final Optional<Process> daemon;

    Mounted(Scratch scratch, Contestant contestant) throws IOException {
        this.scratch = scratch;
        this.contestant = contestant;
        daemon = contestant.serve().isEmpty() ? Optional.empty() : Optional.of(start());
    }

    /** Makes its folder, with an empty store. */
    static void create(Scratch scratch, Contestant contestant) throws IOException {
        var id = contestant.id();
        scratch.shell("mkdir -p %s/{store,drive} && cd %s\n%s".formatted(id, id, contestant.create()));
    }

    private Process start() throws IOException {
        var log = scratch.path(contestant.id() + ".log");
        var process = scratch.builder(
                        "bash",
                        "-c",
                        "cd %s && chmod u+w drive && exec %s".formatted(contestant.id(), contestant.serve()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        var line = " " + scratch.path(contestant.id() + "/drive").toString().replace(" ", "\\040") + " ";
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!Files.readString(Path.of("/proc/mounts")).contains(line)) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                process.destroy();
                throw new IOException(contestant.name() + " did not mount: " + Files.readString(log));
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        shell("stat drive/.");
        return process;
    }

    String shell(String script) throws IOException {
        return scratch.shell("cd " + contestant.id() + "\n" + script);
    }

    double secondsFor(String script) throws IOException {
        long start = System.nanoTime();
        shell(script);
        return (System.nanoTime() - start) / 1e9;
    }

    /** Throws if the workload or its check fails. */
    Results.Run run(Workload workload) throws IOException {
        shell(workload.before());
        double before = processorSeconds();
        var run = new Results.Run(secondsFor(workload.script()), processorSeconds() - before, megabytes("VmHWM"));
        shell(workload.check());
        return run;
    }

    /** The daemon's, so far. */
    double processorSeconds() {
        return daemon.flatMap(process -> process.info().totalCpuDuration())
                        .orElse(Duration.ZERO)
                        .toMillis()
                / 1e3;
    }

    /** @param field {@code VmRSS} for the daemon's resident memory now, {@code VmHWM} for its peak */
    double megabytes(String field) throws IOException {
        if (daemon.isEmpty()) {
            return 0;
        }
        var status = Files.readString(Path.of("/proc/" + daemon.get().pid() + "/status"));
        return Long.parseLong(status.replaceFirst("(?s).*" + field + ":\\s*(\\d+) kB.*", "$1")) * 1024 / 1e6;
    }

    @Override
    public void close() throws IOException {
        if (daemon.isPresent()) {
            shell("fusermount3 -uz drive");
            daemon.get().onExit().orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS).join();
        }
    }
}
