package app.coffer.fs;

import static app.coffer.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Job;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.Reason;
import app.coffer.api.TrashSettings;
import app.coffer.api.TreePath;
import app.coffer.engine.jobs.JobRunner;
import app.coffer.engine.jobs.copy.OffLimits;
import app.coffer.fs.trash.Trash;
import app.coffer.fs.trash.TrashTree;
import app.coffer.os.Change;
import app.coffer.testing.Cryptomator;
import app.coffer.testing.Failures;
import app.coffer.testing.FaultyDisk;
import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The trash, through the tree that a drive gets. */
class TrashTest {
    @TempDir
    Path temp;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Instant now = Instant.parse("2026-01-31T09:30:00Z");
    private final Random random = new Random(1);
    private TestVault vault;
    private Trash trash;
    private FileTree drive;
    private PathResolver paths;

    private void use(TestVault opened) {
        vault = opened;
        trash = new Trash(vault.tree(), null, () -> now, random, Runnable::run);
        drive = new TrashTree(trash, () -> now);
        paths = new PathResolver(drive);
    }

    private void start(Path folder, long bytes) throws Exception {
        use(TestVault.create(folder));
        trash.configure(_ -> new TrashSettings(true, Duration.ofDays(30), bytes));
    }

    private void start() throws Exception {
        start(temp.resolve("vault"), 1L << 30);
    }

    @AfterEach
    void close() throws FsException {
        vault.close();
    }

    private void remove(String path) throws FsException {
        var parsed = TreePath.parse(path);
        if (paths.entry(parsed).node().kind() != Kind.FOLDER) {
            drive.remove(paths.parentOf(parsed), parsed.name());
            return;
        }
        for (var item : drive.list(paths.folder(parsed)).items()) {
            remove(path + "/" + item.name());
        }
        drive.removeFolder(paths.parentOf(parsed), parsed.name());
    }

    private void rename(String from, String to) throws FsException {
        drive.rename(drive.root(), Name.of(from), drive.root(), Name.of(to), true);
    }

    private void put(String name, byte[] bytes) throws FsException {
        try (var draft = drive.draft(drive.root(), 0644)) {
            for (int at = 0; at < bytes.length; at += 65_536) {
                draft.handle().write(at, ByteBuffer.wrap(bytes, at, Math.min(65_536, bytes.length - at)));
            }
            draft.publish(Name.of(name), true);
        }
    }

    private <T> List<T> run(Job job, Class<T> type) throws CofferException {
        var events = new ArrayList<Event>();
        new JobRunner(drive, trash, new OffLimits(vault.folder(), null, null), Clock.systemUTC()).run(job, events::add);
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private List<String> kept() throws CofferException {
        return run(new Job.TrashList(), Event.Trashed.class).stream()
                .filter(item -> item.kind() != Kind.FOLDER)
                .map(Event.Trashed::path)
                .toList();
    }

    private Event.Restored restore(String path) throws Exception {
        return run(new Job.TrashRestore(TreePath.parse(path), TreePath.parse(path), null), Event.Restored.class)
                .getFirst();
    }

    private SortedMap<String, String> exported(String name) throws Exception {
        run(
                new Job.Export(
                        TreePath.ROOT, temp.resolve(name), new Job.CopyOptions(false, false, false, false, false)),
                Event.class);
        return Trees.describeExactly(temp.resolve(name));
    }

    @Test
    void aDeletedTreeComesBackAsItWasAndOtherAppsCanReachIt() throws Exception {
        start();
        Trees.writeSample(temp.resolve("tree"));
        run(
                new Job.Import(
                        List.of(new Job.Source(temp.resolve("tree"), false)),
                        TreePath.ROOT,
                        new Job.CopyOptions(false, false, false, false, false)),
                Event.class);
        remove("tree/size-1");
        now = now.plusSeconds(60);
        var before = exported("before");

        remove("tree");

        assertThat(drive.list(drive.root()).items()).isEmpty();
        assertThat(Cryptomator.describe(vault.folder())).containsValue(Trees.file(Trees.bytes(70_000)));
        Cryptomator.assertHealthy(vault.folder());
        assertThat(run(new Job.Check(false, false, false, false), Event.Finding.class))
                .isEmpty();
        assertThat(restore("tree").left()).isEqualTo(1);
        assertThat(exported("after")).isEqualTo(before);
        assertThat(kept()).containsExactly("/tree/size-1");
    }

    @Test
    void aFolderComesBackWithItsTimeAlsoIfAnEmptyFolderLeftItFirst() throws Exception {
        start();
        vault.mkdir("tree");
        vault.mkdir("tree/empty");
        drive.change(vault.node("tree"), Change.ofTimes(now, now));

        remove("tree");
        restore("tree");

        assertThat(vault.attributes("tree").modified()).isEqualTo(now);
    }

    @Test
    void anOfficeSaveKeepsTheEarlierVersionUnderItsOwnNameAndNoLockFile() throws Exception {
        start();
        vault.write("Report.docx", "old");
        vault.write("~$Report.docx", "lock");
        vault.write("~WRD0001.tmp", "new");
        rename("Report.docx", "~WRL0002.tmp");
        rename("~WRD0001.tmp", "Report.docx");
        remove("~WRL0002.tmp");
        remove("~$Report.docx");

        assertThat(kept()).containsExactly("/Report.docx");
        assertThat(restore("Report.docx").path()).isEqualTo("/Report (restored).docx");
        assertThat(vault.text("Report (restored).docx")).isEqualTo("old");
        assertThat(vault.text("Report.docx")).isEqualTo("new");
    }

    @Test
    void theTrashCannotBeReachedThroughTheDrive() throws Exception {
        start();
        vault.write("a", "");
        var name = Name.of(".coffer-trash");

        assertFails(Errno.NOT_FOUND, () -> drive.lookup(drive.root(), name));
        assertFails(Errno.NOT_FOUND, () -> drive.lookupFolder(drive.root(), name));
        assertFails(Errno.NOT_FOUND, () -> rename(".coffer-trash", "out"));
        assertFails(Errno.NOT_FOUND, () -> drive.exchange(drive.root(), Name.of("a"), drive.root(), name));
        assertFails(Errno.NOT_PERMITTED, () -> rename("a", ".coffer-trash"));
        assertFails(Errno.NOT_PERMITTED, () -> drive.createFolder(drive.root(), name, 0755));
        assertThat(drive.attributes(drive.root()).links()).isLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void everyVersionThatWentComesBackWhetherOrNotTheDiskHasHardLinks(int seed) throws Exception {
        start();
        if (seed % 2 == 0) {
            vault.close();
            use(TestVault.openPortably(temp.resolve("vault")));
        }
        var dice = new Random(seed);
        var present = new HashMap<String, String>();
        var gone = new ArrayList<String>();
        for (int step = 0; step < 60; step++) {
            now = now.plusMillis(dice.nextInt(3) * 2000L);
            var name = "f" + dice.nextInt(4);
            var other = "f" + dice.nextInt(4);
            String lost = null;
            if (!present.containsKey(name) || dice.nextInt(3) == 0) {
                put(name, ("v" + step).getBytes(UTF_8));
                lost = present.put(name, "v" + step);
            } else if (dice.nextBoolean()) {
                rename(name, other);
                lost = present.put(other, present.remove(name));
                name = other;
            } else {
                remove(name);
                lost = present.remove(name);
            }
            if (lost != null) {
                gone.add("/" + name + "=" + lost);
            }
        }

        var back = new ArrayList<String>();
        for (var path : kept()) {
            back.add(path + "=" + vault.text(restore(path).path()));
        }
        assertThat(back).isNotEmpty().containsExactlyInAnyOrderElementsOf(gone);
        for (var file : present.entrySet()) {
            assertThat(vault.text(file.getKey())).isEqualTo(file.getValue());
        }
    }

    @Test
    void aCrashWhileAFileIsReplacedLeavesItsNameFilledAndBothVersions() throws Exception {
        start();
        vault.write("doc", "old");
        vault.write("next", "new");
        boolean struck = true;
        for (int changes = 0; struck; changes++) {
            vault.close();
            var copy = Trees.copy(temp.resolve("vault"), temp.resolve("crash" + changes));
            var disk = new FaultyDisk(FaultyDisk.Fault.KILLED);
            use(TestVault.open(copy, disk::wrap));
            disk.strikeAfter(changes);
            try {
                rename("next", "doc");
            } catch (FaultyDisk.Died _) {
                // What it left is judged below.
            }
            struck = disk.hasStruck();
            use(TestVault.open(copy));
            boolean done = !vault.exists("next");
            assertThat(vault.text("doc")).isEqualTo(done ? "new" : "old");
            assertThat(vault.text(done ? restore("doc").path() : "next")).isEqualTo(done ? "old" : "new");
        }
    }

    @Test
    void theOldestGoesFirstBySizeAndByAge() throws Exception {
        start(temp.resolve("vault"), 250_000);
        for (var name : List.of("a", "b", "c")) {
            put(name, Trees.bytes(100_000));
            remove(name);
            now = now.plus(Duration.ofDays(1));
        }
        assertThat(kept()).containsExactly("/c", "/b");

        now = now.plus(Duration.ofDays(28)).plusSeconds(1);
        put("anything", new byte[1]);
        assertThat(kept()).containsExactly("/c");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6})
    void aDeletionLargerThanTheLimitStaysWholeForSomeDaysAndPushesNothingOut(int files) throws Exception {
        start(temp.resolve("vault"), 250_000);
        put("earlier", new byte[1]);
        remove("earlier");
        now = now.plusSeconds(60);
        for (int i = 0; i < files; i++) {
            put("part" + i, Trees.bytes(600_000 / files));
            remove("part" + i);
            now = now.plusSeconds(3);
        }
        now = now.plus(Duration.ofHours(23));
        put("later", new byte[1]);
        remove("later");
        assertThat(kept()).hasSize(files + 2);
        assertThat(drive.notices()).extracting(Notice::type).containsExactly(Notice.Type.TRASH_FLOOD);

        now = now.plus(Duration.ofHours(51));
        put("anything", new byte[1]);
        assertThat(kept()).contains("/earlier", "/later").doesNotContain("/part0");
    }

    @Test
    void itGivesWayWhenTheDiskFills() throws Exception {
        start(sandbox.smallDisk("disk", "8m").resolve("vault"), 1L << 30);
        for (var name : List.of("a", "b", "c")) {
            put(name, Trees.bytes(2_000_000));
            remove(name);
            now = now.plusSeconds(60);
        }

        put("big", Trees.bytes(5_000_000));

        assertThat(vault.read("big")).isEqualTo(Trees.bytes(5_000_000));
        assertThat(kept()).containsExactly("/c");
        try (var file = drive.create(drive.root(), Name.of("absurd"), 0644)) {
            assertFails(Errno.NO_SPACE, () -> file.truncate(1L << 40));
        }
        assertThat(kept()).containsExactly("/c");
    }

    @Test
    void twoMachinesThatDeleteAtTheSameMomentWriteNoCommonFile() throws Exception {
        start();
        vault.write("a", "a");
        vault.write("b", "b");
        var other = Trees.copy(vault.folder(), temp.resolve("other"));
        var before = Trees.describe(other);
        remove("a");
        var here = Trees.describe(vault.folder());
        vault.close();
        use(TestVault.open(other));
        remove("b");

        var common = new TreeMap<>(Trees.describe(other));
        common.keySet().retainAll(here.keySet());
        common.values().removeIf(Trees.FOLDER::equals);
        assertThat(before).containsAllEntriesOf(common);
        assertThat(kept()).containsExactly("/b");
    }

    @Test
    void aTrashOfALaterVersionIsRefusedByName() throws Exception {
        start();
        vault.write(".coffer-trash/settings.json", "{\"version\":2}");

        Failures.assertRefused(Reason.FAILED, "version 2", () -> run(new Job.TrashEmpty(), Event.class));
    }

    @Test
    void theFirstVersionsTrashStillRestores() throws Exception {
        use(TestVault.open(Trees.copy(Path.of("tests/fixtures/trash-1/vault"), temp.resolve("vault"))));

        assertThat(trash.settings()).isEqualTo(new TrashSettings(true, Duration.ofDays(90), 2_000_000_000L));
        assertThat(kept()).containsExactly("/letters/2025/café.txt", "/note");
        restore("letters");
        assertThat(vault.text("letters/2025/café.txt")).isEqualTo("deleted\n");
        assertThat(vault.text(restore("note").path())).isEqualTo("first\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDriverMayAnswerADeletionOnlyOnceItHasBeenMade(boolean keeps) throws Exception {
        start();
        trash.configure(_ -> new TrashSettings(keeps, Duration.ofDays(30), 1L << 30));
        put("file", new byte[1]);
        var file = vault.node("file");
        var places = new ArrayList<String>();
        Runnable answer = () -> places.add(String.valueOf(vault.tree().pathOf(file)));

        assertFails(Errno.NOT_FOUND, () -> drive.remove(drive.root(), Name.of("other"), answer));
        assertThat(places).isEmpty();
        drive.remove(drive.root(), Name.of("file"), answer);

        assertThat(places).singleElement().asString().startsWith(keeps ? "/" + FileTree.TRASH_FOLDER : "null");
    }
}
