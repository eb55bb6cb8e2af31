package app.coffer.sync;

import static app.coffer.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import app.coffer.api.CipherCombo;
import app.coffer.api.Errno;
import app.coffer.api.Notice;
import app.coffer.api.RecordEvent;
import app.coffer.api.RecordEvent.What;
import app.coffer.api.TreePath;
import app.coffer.format.Layout;
import app.coffer.fs.Access;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What two daemons tell of each other unasked, and what their records answer. */
class WatchedVaultTest {
    @TempDir
    Path temp;

    private final List<String> notifications = new ArrayList<>();
    private volatile Instant now = Instant.parse("2026-01-31T09:30:00Z");
    private volatile Duration laptopsError = Duration.ZERO;
    private boolean areDrivesBusy;
    private TestVault laptop;
    private TestVault desktop;
    private SimulatedClient client;

    @BeforeEach
    void start() throws Exception {
        var first = TestVault.createLocked(temp.resolve("0"), CipherCombo.SIV_GCM);
        var second = Trees.copy(first, temp.resolve("1"));
        laptop = TestVault.open(first, 1, () -> now.plus(laptopsError)).keepLedger(temp.resolve("Laptop"));
        desktop = TestVault.open(second, 2, () -> now).keepLedger(temp.resolve("Desktop"));
        laptop.records().watch(notifications::add);
        desktop.records().watch(notifications::add);
        client = new SimulatedClient(
                new SimulatedClient.Habits(Client.DROPBOX, true, true), List.of(first, second), new Random(1));
        laptop.write("Budget", "one");
        sync();
    }

    @AfterEach
    void close() throws Exception {
        laptop.close();
        desktop.close();
    }

    private void pass(Duration time) throws Exception {
        now = now.plus(time);
        for (var machine : List.of(laptop, desktop)) {
            machine.writeRecords();
            machine.records().lookAtOpenFiles();
            machine.records().compareIfDue(areDrivesBusy, () -> {});
        }
    }

    private void sync() throws Exception {
        pass(Duration.ofSeconds(3));
        client.deliverAll();
        pass(Duration.ofSeconds(3));
    }

    private static List<String> notices(TestVault machine) {
        return machine.tree().notices().stream()
                .map(notice -> notice.type() + " " + notice.path())
                .toList();
    }

    @Test
    void openingAFileThatWasRolledBackRaisesANoticeWhichASaveEnds() throws Exception {
        var stored = desktop.storedFiles().getFirst();
        var old = Files.readAllBytes(stored);
        laptop.write("Budget", "two");
        sync();
        Files.write(stored, old);
        pass(Duration.ofMinutes(1));
        assertThat(notices(desktop)).isEmpty();

        areDrivesBusy = true;
        assertThat(desktop.text("Budget")).isEqualTo("one");
        pass(Duration.ofSeconds(1));
        assertThat(notices(desktop)).containsExactly("ROLLED_BACK /Budget");

        desktop.write("Budget", "three");
        desktop.writeRecords();
        assertThat(notices(desktop)).isEmpty();
    }

    @Test
    void aFileThatIsCutShortAndFailsToReadHasOneNotice() throws Exception {
        laptop.write("Budget", Trees.bytes(100_000));
        sync();
        var stored = desktop.storedFiles().getFirst();
        Files.write(stored, Arrays.copyOf(Files.readAllBytes(stored), 50_000));

        assertFails(Errno.DAMAGED, () -> desktop.read("Budget"));
        assertThat(notices(desktop)).containsExactly("DAMAGED /Budget");
        pass(Duration.ofSeconds(3));
        assertThat(notices(desktop)).containsExactly("CUT_SHORT /Budget");
    }

    @Test
    void filesWhoseRecordsCameFirstAreAwaitedUntilTheyArriveOrTheirDeviceIsRetired() throws Exception {
        laptop.mkdir("Photos");
        for (int i = 0; i < 30; i++) {
            laptop.write("Photos/" + i, "photo");
        }
        laptop.write("Budget", "two");
        laptop.writeRecords();
        for (var file : Trees.below(laptop.folder().resolve(Layout.RECORDS_FOLDER))) {
            Files.write(desktop.folder().resolve(laptop.folder().relativize(file)), Files.readAllBytes(file));
        }
        pass(Duration.ofSeconds(3));
        assertThat(desktop.records().lastComparison().awaited()).containsExactly(new RecordEvent.Awaited("Laptop", 31));
        assertThat(notices(desktop)).isEmpty();

        var id = desktop.records().devices().getFirst().id();
        desktop.records().label(id, "Stolen", true);
        assertThat(desktop.differences()).isEmpty();
        desktop.records().label(id, "Found again", false);
        assertThat(desktop.differences()).hasSize(32);

        sync();
        assertThat(desktop.records().lastComparison())
                .extracting(RecordEvent.Compared::files, RecordEvent.Compared::bytes, RecordEvent.Compared::awaited)
                .containsExactly(31L, 153L, List.of());
        assertThat(laptop.records().devices())
                .extracting(RecordEvent.Device::name, RecordEvent.Device::thisDevice)
                .containsExactlyInAnyOrder(tuple("Found again", true), tuple("Desktop", false));
    }

    @Test
    void aBusyDrivePutsOffAComparisonForHalfAMinute() throws Exception {
        var stored = desktop.storedFiles().getFirst();
        var old = Files.readAllBytes(stored);
        laptop.write("Budget", "two");
        sync();
        Files.write(stored, old);
        areDrivesBusy = true;
        laptop.write("Other", "x");
        laptop.writeRecords();
        for (var file : Trees.below(laptop.folder().resolve(Layout.RECORDS_FOLDER))) {
            Files.write(desktop.folder().resolve(laptop.folder().relativize(file)), Files.readAllBytes(file));
        }

        pass(Duration.ofSeconds(29));
        assertThat(notices(desktop)).isEmpty();
        pass(Duration.ofSeconds(1));
        assertThat(notices(desktop)).containsExactly("ROLLED_BACK /Budget");
    }

    private void makeAComparisonDueOnTheDesktop() throws Exception {
        for (int number = 0; number < 10; number++) {
            laptop.write("File " + number, "x");
        }
        pass(Duration.ofSeconds(3));
        client.deliverAll();
        now = now.plusSeconds(3);
    }

    @Test
    void aComparisonWaitsForOnlyOneRoundOfRecords() throws Exception {
        makeAComparisonDueOnTheDesktop();

        desktop.records().compareIfDue(false, () -> {
            assertDoesNotThrow(() -> desktop.mkdir("Made " + desktop.names("").size()));
            desktop.writeRecords();
        });

        assertThat(desktop.names(""))
                .filteredOn(name -> name.startsWith("Made"))
                .hasSize(1);
    }

    @Test
    void aComparisonThatHasBegunGivesWayToTheDriveForHalfAMinute() throws Exception {
        makeAComparisonDueOnTheDesktop();
        var began = now;

        desktop.records().compareIfDue(false, () -> now = now.plusSeconds(10));

        assertThat(Duration.between(began, now)).hasSeconds(30);
    }

    @Test
    void aFolderWhoseNameOnlyStartsLikeTheTrashsIsAnOrdinaryOne() throws Exception {
        laptop.mkdir(".coffer-trash notes");
        pass(Duration.ofSeconds(3));
        laptop.rename("Budget", ".coffer-trash notes/Budget");
        sync();

        assertThat(desktop.records().changes(TreePath.ROOT, Instant.EPOCH, 10))
                .extracting(RecordEvent.Changed::path, RecordEvent.Changed::what)
                .contains(tuple("/.coffer-trash notes/Budget", What.MOVED))
                .doesNotContain(tuple("/Budget", What.DELETED));
    }

    @Test
    void changesTellWhoDidWhatUnderTheFoldersPresentNames() throws Exception {
        laptop.mkdir("Old");
        laptop.write("Old/letter", "x");
        sync();
        var since = now;
        desktop.write("Old/saving", "y");
        desktop.rename("Old/saving", "Old/letter");
        sync();
        laptop.rename("Old", "New");
        sync();
        laptop.remove("Budget");
        sync();
        laptop.records().mergeAll();

        assertThat(laptop.records().changes(TreePath.ROOT, since, 99))
                .extracting(RecordEvent.Changed::path, RecordEvent.Changed::what, RecordEvent.Changed::device)
                .containsExactly(
                        tuple("/Budget", What.DELETED, "Laptop"),
                        tuple("/New", What.MOVED, "Laptop"),
                        tuple("/New/letter", What.CHANGED, "Desktop"));
        assertThat(desktop.records().changes(TreePath.parse("Budget"), null, 99))
                .extracting(RecordEvent.Changed::what)
                .containsExactly(What.DELETED, What.CREATED);
        assertThat(desktop.records().changes(TreePath.ROOT, null, 1)).hasSize(1);
        laptop.rename("New/letter", "letter");
        assertThat(laptop.tree().stored().writerOf(laptop.node("letter"))).isEqualTo("Desktop");
    }

    @Test
    void bothVersionsOfAConflictAreKnownByTheirDevices() throws Exception {
        laptop.write("Budget", "Laptop");
        desktop.write("Budget", "Desktop");
        sync();

        for (var machine : List.of(laptop, desktop)) {
            assertThat(machine.names(""))
                    .hasSize(2)
                    .allSatisfy(name -> assertThat(machine.tree().stored().writerOf(machine.node(name)))
                            .isEqualTo(machine.text(name)));
        }
    }

    @Test
    void aFileThatIsHeldOpenOnAnotherDeviceGivesOneWarningAndBlocksNothing() throws Exception {
        try (var _ = laptop.open("Budget", Access.READ_WRITE)) {
            pass(Duration.ZERO);
            sync();
            desktop.text("Budget");
            pass(Duration.ofSeconds(1));
            assertThat(notifications).isEmpty();

            desktop.write("Budget", "mine");
            pass(Duration.ofSeconds(1));
            pass(Duration.ofSeconds(1));

            assertThat(notifications).containsExactly("Laptop");
            assertThat(desktop.tree().notices())
                    .extracting(Notice::type, Notice::device)
                    .containsExactly(tuple(Notice.Type.OPEN_ELSEWHERE, "Laptop"));
        }
        sync();
        assertThat(notices(desktop)).isEmpty();
        assertThat(Trees.below(desktop.folder()))
                .noneMatch(file -> file.toString().endsWith(".open"));
    }

    @Test
    void aMarkCountsWhileItIsRenewedWhateverItsClockSaysAndNotAfterItsDeviceHasDied() throws Exception {
        laptopsError = Duration.ofHours(-7);
        try (var _ = laptop.open("Budget", Access.READ_WRITE);
                var _ = desktop.open("Budget", Access.READ_WRITE)) {
            pass(Duration.ZERO);
            sync();
            pass(Duration.ofMinutes(5));
            sync();
            assertThat(notices(desktop)).containsExactly("OPEN_ELSEWHERE /Budget");

            pass(Duration.ofMinutes(11));
            assertThat(notices(desktop)).isEmpty();
        }
    }

    @Test
    void cryptomatorsMarkOfAFileInUseCountsToo() throws Exception {
        var budget = desktop.storedFiles().getFirst();
        var mark = desktop.store("mark", ("owner=Office PC\nlastUpdated=" + now).getBytes(UTF_8));
        Files.move(mark, budget.resolveSibling(budget.getFileName().toString().replace(".c9r", ".c9u")));

        desktop.open("Budget", Access.WRITE).close();
        pass(Duration.ofSeconds(1));

        assertThat(notifications).containsExactly("Office PC");
    }
}
