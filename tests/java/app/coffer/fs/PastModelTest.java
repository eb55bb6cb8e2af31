package app.coffer.fs;

import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CipherCombo;
import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Job;
import app.coffer.api.Kind;
import app.coffer.api.Message;
import app.coffer.api.TreePath;
import app.coffer.testing.Interceptor;
import app.coffer.testing.TestDrive;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories, and for each moment in them the tree that the drive showed then. */
class PastModelTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "a~", "a.tmp", "x^y", "long".repeat(40), "é ☕");

    @TempDir
    Path temp;

    private Random random;
    private TestDrive drive;
    private final TreeMap<Instant, SortedMap<String, String>> moments = new TreeMap<>();
    private int exports;

    static IntStream seeds() {
        int first = Integer.getInteger("firstSeed", 0);
        return IntStream.range(first, first + Integer.getInteger("seeds", 6));
    }

    /** In the last two, a file is renamed over one with later versions. */
    static IntStream seedsForWeeks() {
        return IntStream.concat(seeds(), IntStream.of(10, 44));
    }

    private void start(int seed) throws Exception {
        random = new Random(seed);
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        drive = new TestDrive(
                switch (seed % 3) {
                    case 0 -> TestVault.open(folder);
                    case 1 -> TestVault.open(folder, Interceptor::withoutHardLinks);
                    default -> TestVault.openPortably(folder);
                });
    }

    @AfterEach
    void close() throws FsException {
        drive.close();
    }

    /** Within a day, and with time between the writes in place, the grain is each change. */
    @ParameterizedTest
    @MethodSource("seeds")
    void everyMomentExportsAsItWasAndGoingBackToItCanBeUndone(int seed) throws Exception {
        start(seed);
        for (int step = 0; step < 90; step++) {
            moments.put(drive.pass(Duration.ofSeconds(random.nextBoolean() ? 2 : 900)), drive.vault.describe());
            switch (random.nextInt(20)) {
                case 0 -> drive.reopen();
                case 1 -> goBack();
                case 2 -> restore();
                default -> change(seed % 3 == 0);
            }
        }
        drive.pass(Duration.ofSeconds(2));

        for (var moment : moments.entrySet()) {
            var out = temp.resolve("export" + exports++);
            assertThat(drive.export("/", moment.getKey(), out)).isEmpty();
            assertThat(Trees.describe(out)).as("at %s", moment.getKey()).isEqualTo(moment.getValue());
        }
    }

    /** Thinning and the size limit take versions away. Whatever then differs is named, and is never from later. */
    @ParameterizedTest
    @MethodSource("seedsForWeeks")
    void overWeeksEachFileIsAsItWasOrIsNamed(int seed) throws Exception {
        start(seed);
        drive.limit(seed % 2 == 0 ? 1L << 30 : 900_000);
        for (int step = 0; step < 120; step++) {
            moments.put(drive.pass(Duration.ofMinutes(random.nextInt(4) == 0 ? 600 : 20)), drive.vault.describe());
            change(false);
        }
        drive.pass(Duration.ofDays(4));
        drive.vault.mkdir("last");

        for (var moment :
                moments.entrySet().stream().filter(_ -> random.nextInt(3) == 0).toList()) {
            var out = temp.resolve("export" + exports++);
            var flaws = drive.export("/", moment.getKey(), out);
            var expected = new TreeMap<>(moment.getValue());
            var exported = Trees.describe(out);
            for (var flaw : flaws) {
                var path = flaw.path().substring(1);
                assertThat(expected.remove(path)).as(flaw.toString()).isNotNull();
                var standIn = exported.remove(path);
                if (flaw.why() == Event.Unrecovered.Why.OLDER) {
                    assertThat(moments.headMap(moment.getKey()).values()).anyMatch(tree -> tree.containsValue(standIn));
                } else {
                    assertThat(flaw.why()).isEqualTo(Event.Unrecovered.Why.LOST);
                    assertThat(standIn).isNull();
                }
            }
            assertThat(exported).as("at %s", moment.getKey()).isEqualTo(expected);
        }
    }

    private void goBack() throws Exception {
        var time = any(List.copyOf(moments.keySet()));
        var before = drive.vault.describe();
        var preview = drive.goBack("/", time, true);
        assertThat(drive.vault.describe()).isEqualTo(before);

        var done = drive.goBack("/", time, false);

        assertThat(drive.vault.describe()).as("back at %s", time).isEqualTo(moments.get(time));
        assertThat(done).noneMatch(Event.Unrecovered.class::isInstance);
        assertThat(steps(preview)).isEqualTo(steps(done));
        if (random.nextBoolean()) {
            moments.put(drive.pass(Duration.ofSeconds(2)), drive.vault.describe());
            var undo = done.stream()
                    .filter(Event.GoingBack.class::isInstance)
                    .findFirst()
                    .orElseThrow();
            drive.goBack("/", ((Event.GoingBack) undo).undo(), false);
            assertThat(drive.vault.describe()).as("undone after %s", done).isEqualTo(before);
        }
    }

    /** What is removed is named by its present path, which the steps before it change. */
    private static List<String> steps(List<Event> events) {
        return events.stream()
                .filter(Event.Reverted.class::isInstance)
                .map(Event.Reverted.class::cast)
                .map(step -> step.how() + " " + (step.how() == Event.Reverted.How.REMOVED ? step.kind() : step.path()))
                .sorted()
                .toList();
    }

    private void restore() throws Exception {
        var items = drive.run(new Job.TrashList(), Event.Trashed.class);
        if (items.isEmpty()) {
            return;
        }
        var item = any(items);
        var path = TreePath.parse(item.current());
        try {
            drive.run(new Job.PutBack(path, item.kind() == Kind.FOLDER ? null : item.id()), Event.class);
        } catch (CofferException e) {
            assertThat(e).hasMessageContaining(Message.of("why.restoreBlocked").toString());
        }
    }

    private void change(boolean hasHardLinks) throws Exception {
        var all = drive.vault.describe();
        var folders = new ArrayList<>(List.of(""));
        all.forEach((path, what) -> folders.addAll(what.equals(Trees.FOLDER) ? List.of(path + "/") : List.of()));
        var files = all.keySet().stream()
                .filter(path -> all.get(path).contains(" bytes "))
                .toList();
        var target = any(folders) + any(NAMES);
        var source = all.isEmpty() ? target : any(List.copyOf(all.keySet()));
        var file = files.isEmpty() ? target : any(files);
        var bytes = new byte[random.nextInt(8) == 0 ? 0 : random.nextInt(random.nextBoolean() ? 100 : 70_000)];
        random.nextBytes(bytes);
        try {
            switch (random.nextInt(15)) {
                case 0, 1 -> drive.vault.write(target, bytes);
                case 2 -> drive.vault.write(file, bytes);
                case 3 -> drive.put(random.nextBoolean() ? file : target, bytes);
                case 4 ->
                    drive.writeAt(
                            file, random.nextLong(drive.vault.attributes(file).size() + 10), bytes);
                case 5 -> drive.writeAt(file, drive.vault.attributes(file).size(), bytes);
                case 6 -> drive.truncate(file, bytes.length);
                case 7, 8 -> drive.vault.mkdir(target);
                case 9, 10 -> drive.vault.rename(source, target);
                case 11 -> drive.removeAll(source);
                case 12 -> drive.vault.link(target, "to " + random.nextInt());
                case 13 -> {
                    if (hasHardLinks && !files.isEmpty()) {
                        // As git does in place of a rename.
                        drive.vault.hardLink(file, target);
                        drive.vault.remove(file);
                    }
                }
                default -> {
                    if (hasHardLinks) {
                        drive.vault.exchange(source, file);
                    }
                }
            }
        } catch (FsException e) {
            assertThat(e.errno())
                    .isIn(
                            Errno.NOT_FOUND,
                            Errno.EXISTS,
                            Errno.IS_A_FOLDER,
                            Errno.IS_A_LINK,
                            Errno.NOT_A_FOLDER,
                            Errno.NOT_EMPTY,
                            Errno.INVALID);
            assertThat(drive.vault.describe()).isEqualTo(all);
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
