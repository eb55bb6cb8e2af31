package bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** How the daemon starts, idles and scales. */
final class Limits {
    private static final int ROUNDS = Bench.rounds();
    private static final int NODES = Integer.getInteger("nodes", 1_000_000);
    private static final int FILES_IN_A_FOLDER = 1000;
    private static final double RESTING_SECONDS = 0.25;

    private Limits() {}

    static void run(Scratch scratch) throws IOException {
        Mounted.create(scratch, Contestant.NATIVE);
        Mounted.create(scratch, Contestant.PLAIN);
        unlock(scratch);
        idle(scratch);
        for (int files : List.of(10_000, 100_000)) {
            folder(scratch, Contestant.NATIVE, files);
            folder(scratch, Contestant.PLAIN, files);
        }
        walk(scratch);
    }

    /** The lowest cost takes next to nothing, so the difference is scrypt's. */
    private static void unlock(Scratch scratch) throws IOException {
        scratch.shell("\"$COFFER\" create usual && \"$COFFER\" create cheap --kdf-cost 10");
        var seconds = secondsToUnlock(scratch, "usual", "cheap");
        System.out.printf("unlock at cost 16: %.2f s%nunlock at cost 10: %.2f s%n", seconds[0], seconds[1]);
    }

    /** The vaults take turns, since the machine's speed drifts. */
    private static double[] secondsToUnlock(Scratch scratch, String... vaults) throws IOException {
        var seconds = new double[vaults.length][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < vaults.length; i++) {
                long start = System.nanoTime();
                scratch.shell("\"$COFFER\" unlock " + vaults[i] + " native/drive");
                seconds[i][round] = (System.nanoTime() - start) / 1e9;
                scratch.shell("\"$COFFER\" lock " + vaults[i]);
            }
        }
        return Arrays.stream(seconds).mapToDouble(Results::median).toArray();
    }

    private static void idle(Scratch scratch) throws IOException {
        var megabytes = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            try (var drive = new Mounted(scratch, Contestant.NATIVE)) {
                drive.shell("sleep 8");
                megabytes[round] = drive.megabytes("VmRSS");
            }
        }
        System.out.printf("idle: %.0f MB resident%n", Results.median(megabytes));
    }

    private static void folder(Scratch scratch, Contestant contestant, int files) throws IOException {
        var steps = List.of(
                Map.entry("create", "mkdir drive/folder && cd drive/folder && seq " + files + " | xargs touch"),
                Map.entry("ls -l", "ls -l drive/folder >/dev/null"),
                Map.entry("rm -r", "rm -r drive/folder"));
        for (var step : steps) {
            scratch.shell("sync -f .");
            try (var drive = new Mounted(scratch, contestant)) {
                System.out.printf(
                        "%s, %s in a folder of %,d: %.0f µs a file%n",
                        contestant.name(), step.getKey(), files, drive.secondsFor(step.getValue()) * 1e6 / files);
            }
        }
    }

    private static void walk(Scratch scratch) throws IOException {
        try (var drive = new Mounted(scratch, Contestant.NATIVE)) {
            drive.shell(
                    "for n in $(seq %d); do mkdir drive/$n; seq -f \"drive/$n/document-%%g.txt\" %d | xargs touch; done"
                            .formatted(NODES / FILES_IN_A_FOLDER, FILES_IN_A_FOLDER));
        }
        var stored = scratch.shell("du -sb native/store/coffer | cut -f1").strip();
        System.out.printf("records of %,d files: %d bytes each%n", NODES, Long.parseLong(stored) / NODES);
        var seconds = secondsToUnlock(scratch, "native/store", "cheap");
        System.out.printf("unlock at cost 10: %.2f s with them, %.2f s without%n", seconds[0], seconds[1]);
        try (var drive = new Mounted(scratch, Contestant.NATIVE)) {
            // The comparison with the records has ended once the daemon rests.
            double worked;
            do {
                worked = drive.processorSeconds();
                drive.shell("sleep 5");
            } while (drive.processorSeconds() - worked > RESTING_SECONDS);
            System.out.printf(
                    "comparing them: %.0f processor seconds, %.0f MB at most, %.0f MB afterwards%n",
                    worked, drive.megabytes("VmHWM"), drive.megabytes("VmRSS"));
            // A first few, so that the compiled code does not count.
            drive.shell("du -s drive/{1..20}");
            double before = drive.megabytes("VmRSS");
            drive.shell("du -s drive");
            System.out.printf(
                    "walking %,d files: %.0f bytes each%n",
                    NODES, (drive.megabytes("VmRSS") - before) * 1e6 / (NODES - 20 * FILES_IN_A_FOLDER));
        }
    }
}
