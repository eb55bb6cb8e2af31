package bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times {@code rm -rf} of a kernel tree with and without the trash, each on a drive that has just been unlocked. */
final class TrashSpeed {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final String SERVE = "\"$COFFER\" unlock store drive --foreground --via native";
    private static final Contestant WITHOUT =
            new Contestant("without", "without trash", "\"$COFFER\" create store", SERVE + " --no-trash");
    private static final Contestant WITH = new Contestant("with", "with trash", "", SERVE + " --trash");
    private static final Workload DELETE =
            new Workload("delete", "rm -rf of the tree", "rm -rf drive/tree", "test ! -e drive/tree");

    private TrashSpeed() {}

    static void run(Scratch scratch) throws IOException {
        DriveSpeed.unpackTree(scratch);
        Mounted.create(scratch, WITHOUT);
        Mounted.create(scratch, WITH);
        scratch.shell(
                "\"$COFFER\" import without/store tree && \"$COFFER\" trash on without/store && mv without/store full && rmdir with/store");
        var order = new ArrayList<>(List.of(WITHOUT, WITH));
        var results = new Results(List.copyOf(order), List.of(DELETE));
        for (int round = 0; round < ROUNDS; round++) {
            for (var contestant : order) {
                scratch.shell("rm -rf %s/store && cp -a full %<s/store && sync -f .".formatted(contestant.id()));
                try (var drive = new Mounted(scratch, contestant)) {
                    results.add(contestant, DELETE, drive.run(DELETE));
                    if (round == 0 && contestant.equals(WITH)) {
                        System.out.printf(
                                "restoring it: %.2f s%n", drive.secondsFor("\"$COFFER\" trash restore store tree"));
                        drive.shell("sleep 1 && diff -r --no-dereference ../tree drive/tree");
                    }
                }
            }
            Collections.reverse(order);
        }
        results.print();
    }
}
