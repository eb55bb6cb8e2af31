package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times the contestants in turns, each workload on a drive that has just been unlocked. */
final class DriveSpeed {
    private static final int ROUNDS = Bench.rounds();
    private static final List<Integer> SIZES = List.of(0, 1, 1_000_000);

    private final Scratch scratch;
    private final List<Contestant> contestants;
    private final List<Workload> workloads;
    private final Results results;

    DriveSpeed(Scratch scratch, List<Contestant> contestants, List<Workload> more) {
        this.scratch = scratch;
        this.contestants = contestants;
        workloads = chosen(
                "workloads",
                Stream.of(Workload.LARGE, Workload.SMALL, more)
                        .flatMap(List::stream)
                        .toList(),
                Workload::id);
        results = new Results(contestants, workloads);
    }

    static void run(Scratch scratch) throws IOException {
        new DriveSpeed(scratch, chosen("contestants", Contestant.ALL, Contestant::id), List.of()).race();
    }

    private static <T> List<T> chosen(String property, List<T> all, Function<T, String> id) {
        var ids = System.getProperty(property);
        return all.stream()
                .filter(one -> ids == null || List.of(ids.split(",", -1)).contains(id.apply(one)))
                .toList();
    }

    void race() throws IOException {
        scratch.randomFile("data", 1L << 30);
        unpackTree(scratch);
        for (var contestant : contestants) {
            Mounted.create(scratch, contestant);
            measureSingleFiles(contestant);
        }
        var order = new ArrayList<>(contestants);
        for (int round = 0; round < ROUNDS; round++) {
            for (var workload : workloads) {
                for (var contestant : order) {
                    time(contestant, workload, round);
                }
            }
            Collections.rotate(order, Math.max(1, order.size() / ROUNDS));
        }
        results.print();
        var chart = System.getProperty("chart");
        if (chart != null) {
            Files.writeString(Path.of(chart), Chart.draw(results));
        }
    }

    /** Leaves {@code tree}, {@code tree.tar} and {@code sums}. */
    static void unpackTree(Scratch scratch) throws IOException {
        scratch.shell("mkdir tree && tar -C tree -xf \"$KERNEL_TREE\"");
        scratch.shell("cd tree && tar -cf ../tree.tar . && find . -type f -exec md5sum {} + >../sums");
    }

    private void time(Contestant contestant, Workload workload, int round) throws IOException {
        // What the one before left unwritten must not count against this one.
        scratch.shell("sync -f . && cat data >/dev/null && cd " + contestant.id() + "\n" + workload.cacheScript());
        if (Boolean.getBoolean("ballast")) {
            // A virtual machine's host takes free memory back, and lending it again can cost more than the workload.
            scratch.shell("dd if=/dev/zero of=ballast bs=128k count=20000 && rm ballast");
        }
        try (var drive = new Mounted(scratch, contestant)) {
            var run = drive.run(workload);
            results.add(contestant, workload, run);
            System.err.printf("round %d, %s, %s: %.2f s%n", round + 1, workload.id(), contestant.id(), run.seconds());
        } catch (IOException e) {
            if (contestant.serve().contains("$COFFER")) {
                throw e;
            }
            results.add(contestant, workload, Results.Run.FAILED);
            System.err.printf("round %d, %s, %s: %s%n", round + 1, workload.id(), contestant.id(), e.getMessage());
        }
        if (round == 0 && workload.equals(Workload.UNTAR)) {
            results.addStored(contestant, "the tree", storedBytes(contestant));
        }
    }

    private void measureSingleFiles(Contestant contestant) throws IOException {
        if (System.getProperty("workloads") != null) {
            return;
        }
        new Mounted(scratch, contestant).close();
        for (int size : SIZES) {
            long before = storedBytes(contestant);
            try (var drive = new Mounted(scratch, contestant)) {
                drive.shell("head -c %d ../data >drive/%d".formatted(size, size));
            }
            results.addStored(contestant, "a file of %,d".formatted(size), storedBytes(contestant) - before);
        }
    }

    private long storedBytes(Contestant contestant) throws IOException {
        return scratch.shell("find " + contestant.id() + "/store -type f -printf '%s\\n'")
                .lines()
                .mapToLong(Long::parseLong)
                .sum();
    }
}
