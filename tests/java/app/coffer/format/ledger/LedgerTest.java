package app.coffer.format.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import app.coffer.api.CipherCombo;
import app.coffer.api.Event;
import app.coffer.api.RecordEvent;
import app.coffer.api.TreePath;
import app.coffer.format.Layout;
import app.coffer.format.Sizes;
import app.coffer.fs.Access;
import app.coffer.fs.VaultRecords;
import app.coffer.fs.VaultRecords.Depth;
import app.coffer.os.Change;
import app.coffer.testing.Cryptomator;
import app.coffer.testing.Interceptor;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How one device's records begin, grow, merge and outlive mishaps. */
class LedgerTest {
    @TempDir
    Path temp;

    private final List<TestVault> opened = new ArrayList<>();
    private Path folder;

    @BeforeEach
    void create() throws Exception {
        folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
    }

    @AfterEach
    void close() throws IOException {
        for (var vault : opened) {
            vault.close();
        }
    }

    private TestVault open(Path vault, String device) throws Exception {
        opened.add(TestVault.open(vault).keepLedger(temp.resolve(device)));
        return opened.getLast();
    }

    private static List<Path> files(Path vault) throws IOException {
        return Trees.below(vault).stream()
                .filter(file -> file.toString().endsWith(Layout.LEDGER_SUFFIX))
                .toList();
    }

    private static long size(List<Path> files) {
        return files.stream().mapToLong(file -> file.toFile().length()).sum();
    }

    private static RecordEvent.Compared compare(TestVault vault) throws Exception {
        vault.findings(Depth.FULL, null);
        return vault.records().lastComparison();
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 2", "3, 4", "9, 5"})
    void aBurstOfChangesIsRecordedWhenItEndsOrAfterFiveRounds(int busyRounds, int rounds) throws Exception {
        var vault = open(folder, "device");
        vault.mkdir("0");
        int renames = 0;
        int round = 0;

        for (; files(folder).isEmpty() && round < 10; round++) {
            for (int step = 0; step < (round < busyRounds ? 600 : 100); step++) {
                vault.rename("" + renames, "" + ++renames);
            }
            vault.letRecordsFallDue();
        }

        assertThat(round).isEqualTo(rounds);
        assertThat(vault.differences(Depth.FULL)).isEmpty();
    }

    @Test
    void readingWritesNothingAndWhatIsWrittenHoldsNoNameAndSuitsCryptomator() throws Exception {
        var vault = open(folder, "Laptop");
        vault.mkdir("Secret");
        vault.write("Secret/Diary", "x");
        vault.reopen();
        var before = Trees.describeExactly(folder);

        vault.describe();
        assertThat(compare(vault).matching()).isEqualTo(1);
        vault.reopen();

        assertThat(Trees.describeExactly(folder)).isEqualTo(before);
        assertThat(files(folder)).hasSize(1);
        for (var file : Trees.below(temp)) {
            if (Files.isRegularFile(file)) {
                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("Secret", "Diary", "Laptop");
            }
        }
        Cryptomator.assertHealthy(folder);
    }

    @Test
    void anOlderVaultGetsItsRecordsWithItsFirstChangeAndNothingIsDownloadedForThem() throws Exception {
        Path remote;
        Path local;
        try (var before = TestVault.open(folder)) {
            before.mkdir("folder");
            local = before.store("folder/local", "x");
            remote = before.store("remote", "y");
        }
        var read = ConcurrentHashMap.newKeySet();
        var name = remote.getFileName().toString();
        opened.add(TestVault.open(
                        folder,
                        storage -> Interceptor.wrap(storage, (_, method, arguments) -> {
                            if (method.equals("openFile")) {
                                read.add(arguments[0]);
                            }
                            return !method.equals("isOnlineOnly") || !name.equals(arguments[0]);
                        }))
                .keepLedger(temp.resolve("Laptop")));
        var vault = opened.getLast();
        assertThat(compare(vault).unrecorded()).isEqualTo(2);
        assertThat(files(folder)).isEmpty();

        vault.write("new", "z");
        vault.reopen();

        assertThat(compare(vault))
                .extracting(
                        RecordEvent.Compared::matching, RecordEvent.Compared::unread, RecordEvent.Compared::unrecorded)
                .containsExactly(2L, 1L, 0L);
        assertThat(read).doesNotContain(name);
        Files.delete(local);
        Files.delete(remote);
        assertThat(vault.differences()).containsExactly("MISSING_FILE /folder/local", "MISSING_FILE /remote");
        assertThat(vault.records().changes(TreePath.ROOT, null, 9)).hasSize(1);
    }

    @Test
    void aFileTakesAtMost150BytesAndAnEditUploadsLittle() throws Exception {
        var vault = open(folder, "Laptop");
        int count = 1500;
        for (int i = 0; i < count; i++) {
            if (i % 15 == 0) {
                vault.mkdir("Holiday " + i / 15);
            }
            vault.write("Holiday " + i / 15 + "/IMG_20260131_" + (100_000 + i) + ".jpg", "x");
            if (i % 100 == 0) {
                vault.writeRecords();
            }
        }
        vault.records().mergeAll();
        var known = new HashSet<>(files(folder));
        var uploads = new ArrayList<Long>();
        for (int i = 0; i < 200; i++) {
            vault.write("Holiday " + i % 50 + "/IMG_20260131_" + (100_000 + i % 50 * 15) + ".jpg", "y");
            vault.writeRecords();
            uploads.add(size(files(folder).stream().filter(known::add).toList()));
        }
        vault.records().mergeAll();

        assertThat(uploads).allMatch(bytes -> bytes > 0 && bytes <= 8192);
        assertThat(files(folder)).hasSize(1);
        assertThat(size(files(folder))).isLessThanOrEqualTo(150L * count);
        assertThat(vault.differences()).isEmpty();
    }

    @Test
    void temporaryFilesDoNotPileUpInTheRecords() throws Exception {
        var vault = open(folder, "Laptop");
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 500; i++) {
                vault.write(round + "-" + i, "");
            }
            vault.writeRecords();
            for (int i = 0; i < 500; i++) {
                vault.remove(round + "-" + i);
            }
            vault.writeRecords();
        }
        vault.records().mergeAll();

        assertThat(vault.records().changes(TreePath.ROOT, null, Integer.MAX_VALUE))
                .filteredOn(change -> change.what() == RecordEvent.What.DELETED)
                .hasSize(1000);
        assertThat(vault.differences()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void theVersionThatWritesAddUpToIsTheOneThatIsStored(int seed) throws Exception {
        var random = new Random(seed);
        var vault = open(folder, "Laptop");
        vault.keepJournal(temp.resolve("journals"), false);
        vault.write("file", Trees.bytes(40 * Sizes.CHUNK));
        for (int round = 0; round < 12; round++) {
            try (var file = vault.open("file", Access.READ_WRITE)) {
                for (int step = 0; step < 6; step++) {
                    int at = random.nextInt(60) * Sizes.CHUNK + random.nextInt(2) * random.nextInt(Sizes.CHUNK);
                    switch (random.nextInt(8)) {
                        case 0 -> file.truncate(at);
                        case 1 -> file.sync();
                        case 2 -> vault.records().catchUp();
                        default ->
                            file.write(at, ByteBuffer.wrap(Trees.bytes(1 + random.nextInt(1 << random.nextInt(20)))));
                    }
                }
            }
            if (random.nextBoolean()) {
                assertThat(vault.differences()).isEmpty();
                assertThat(vault.records().lastComparison().matching()).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"damaged", "cut", "forged", "replayed", "huge", "deleted", "many"})
    void badRecordsLoseNoFileAndRaiseNoFalseAlarm(String mishap) throws Exception {
        var vault = open(folder, "Laptop");
        vault.write("file", "old");
        vault.writeRecords();
        var early = Files.readAllBytes(files(folder).getFirst());
        for (int i = 0; i < 12; i++) {
            vault.write("file", "version " + i);
            vault.writeRecords();
        }
        var whole = vault.describe();
        var records = folder.resolve(Layout.RECORDS_FOLDER);
        for (var file : files(folder)) {
            switch (mishap) {
                case "damaged" -> Trees.flipBit(file, 30);
                case "cut" -> Files.write(file, new byte[0]);
                case "deleted" -> Files.delete(file);
                case "replayed" -> Files.write(records.resolve("old " + file.getFileName()), early);
                case "forged" -> {
                    var other = open(
                            TestVault.createLocked(temp.resolve("of " + file.getFileName()), CipherCombo.SIV_GCM),
                            "Laptop");
                    other.write("file", "theirs");
                    other.writeRecords();
                    Files.write(file, Files.readAllBytes(files(other.folder()).getFirst()));
                }
                case "huge" -> {
                    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
                        sparse.setLength(1L << 40);
                    }
                }
                default -> {
                    for (int i = 0; i < 300; i++) {
                        Files.write(records.resolve(i + "-" + file.getFileName()), Trees.bytes(100));
                    }
                }
            }
        }
        vault.reopen();
        var newcomer = open(folder, "Desktop");

        assertThat(newcomer.describe()).isEqualTo(whole);
        assertThat(newcomer.differences()).isEmpty();
        assertThat(vault.differences()).isEmpty();
        assertThat(vault.records().lastComparison().matching()).isEqualTo(1);

        // Its writer puts them back with its next change.
        vault.write("other", "x");
        vault.writeRecords();
        assertThat(compare(newcomer).matching()).isEqualTo(2);
        assertThat(newcomer.records().devices()).hasSize(1);
    }

    @Test
    void deletingEveryFileWithTheRecordsIsNoticedAlsoAfterTheVaultIsMoved() throws Exception {
        var vault = open(folder, "Laptop");
        var stored = vault.store("file", "x");
        vault.close();
        Files.delete(stored);
        for (var file : files(folder)) {
            Files.delete(file);
        }

        var moved = open(Files.move(folder, temp.resolve("moved")), "Laptop");

        assertThat(moved.differences()).containsExactly("MISSING_FILE /file");
        assertThat(moved.records().lastComparison().missingRecords()).isPositive();
    }

    @Test
    void aBackupIsRightlyOlderAndCarriesOnFromItsRecords() throws Exception {
        var vault = open(folder, "Laptop");
        var old = Files.readAllBytes(vault.store("file", "one"));
        vault.write("file", "two");
        vault.writeRecords();
        var backup = Trees.copy(folder, temp.resolve("backup"));
        vault.write("file", "three");
        vault.writeRecords();

        var restored = open(backup, "Laptop");
        assertThat(restored.differences()).isEmpty();
        restored.write("file", "four");
        restored.writeRecords();
        Files.write(restored.storedFiles().getFirst(), old);

        assertThat(restored.differences()).containsExactly("ROLLED_BACK /file");
        assertThat(restored.records().devices()).hasSize(1);
        assertThat(vault.differences()).isEmpty();
    }

    @Test
    void clonesPartWaysAndNeitherTakesTheOthersRecordsForItsOwn() throws Exception {
        var vault = open(folder, "Laptop");
        vault.write("file", "one");
        vault.close();
        Trees.copy(temp.resolve("Laptop"), temp.resolve("Clone"));
        var clone = open(folder, "Clone");
        var stored = clone.storedFiles().getFirst();
        var before = Files.readAllBytes(stored);
        clone.write("file", "two");
        clone.close();
        var after = Files.readAllBytes(stored);
        Files.write(stored, before);

        var original = open(folder, "Laptop");
        assertThat(original.differences()).containsExactly("NOT_ARRIVED /file");
        Files.write(stored, after);
        original.write("other", "x");
        original.writeRecords();

        assertThat(original.records().devices())
                .extracting(RecordEvent.Device::name)
                .containsExactlyInAnyOrder("Laptop", "Clone");
        assertThat(original.differences()).isEmpty();
        assertThat(open(folder, "Clone").differences()).isEmpty();
    }

    @Test
    void aKillRaisesNoAlarmAndExcusesNothingElse() throws Exception {
        var vault = open(folder, "Laptop");
        vault.write("edited", "x");
        vault.write("deleted", "x");
        var stolen = vault.store("stolen", "x");
        vault.writeRecords();
        vault.write("edited", "y");
        vault.remove("deleted");
        vault.write("new", "x");

        vault.kill();
        Files.delete(stolen);

        assertThat(vault.differences()).containsExactly("MISSING_FILE /stolen");
        assertThat(open(folder, "Desktop").differences()).containsExactly("MISSING_SO_FAR /stolen");
    }

    @Test
    void aPowerCutThatTakesTheLastRecordsAndIntentsRaisesNoAlarm() throws Exception {
        var vault = open(folder, "Laptop");
        vault.write("deleted", "x");
        vault.writeRecords();
        vault.remove("deleted");
        vault.write("new", "x");

        var rebooted = afterAPowerCut();

        assertThat(rebooted.differences()).isEmpty();
        assertThat(compare(rebooted).matching()).isEqualTo(1);
    }

    @Test
    void aComparisonThatAFoldersMoveOvertakesLeavesAPowerCutsChangesToTheNext() throws Exception {
        var vault = open(folder, "Laptop");
        vault.mkdir("folder");
        vault.writeRecords();
        vault.write("folder/new", "x");
        var rebooted = afterAPowerCut();

        rebooted.records().compare(Depth.CHANGED, null, new VaultRecords.Observer() {
            @Override
            public void found(Event.Finding finding) {}

            @Override
            public void alive() {
                assertDoesNotThrow(() -> {
                    if (rebooted.exists("folder")) {
                        rebooted.rename("folder", "moved");
                    }
                });
            }
        });

        assertThat(rebooted.differences()).isEmpty();
    }

    /** The laptop, without its last intents. */
    private TestVault afterAPowerCut() throws Exception {
        var state = Trees.copy(temp.resolve("Laptop"), temp.resolve("Rebooted"));
        for (var file : Trees.below(state)) {
            if (file.toString().endsWith(".intents")) {
                Files.write(file, new byte[0]);
            }
        }

        opened.add(TestVault.open(folder)
                .keepLedger(new Installation(state, "Laptop", Instant.now().plusSeconds(1))));
        return opened.getLast();
    }

    @Test
    void aWriteThroughOneHardLinkIsRecordedForEveryName() throws Exception {
        var vault = open(folder, "Laptop");
        vault.write("one", "x");
        vault.hardLink("one", "two");
        vault.reopen();

        vault.write("one", "changed");
        vault.reopen();

        assertThat(compare(open(folder, "Desktop")).matching()).isEqualTo(2);
    }

    @Test
    void aStateFolderThatCannotBeWrittenStillLeavesRecordsInTheVault() throws Exception {
        Files.writeString(temp.resolve("Laptop"), "in the way");
        var vault = open(folder, "Laptop");
        vault.write("file", "x");
        vault.reopen();

        assertThat(compare(open(folder, "Desktop")).matching()).isEqualTo(1);
    }

    @Test
    void movingAnOldVersionBackKeepsItsCleartextModeAndTime() throws Exception {
        var vault = open(folder, "Laptop");
        var contents = Trees.bytes(3 * Sizes.CHUNK);
        var stored = vault.store("file", contents);
        var old = Files.readAllBytes(stored);
        vault.tree().change(vault.node("file"), new Change(0444, null, null, null, Instant.ofEpochSecond(7, 9)));
        vault.writeRecords();
        vault.rename("file", "kept");
        vault.write("file", "new");
        vault.writeRecords();
        assertThat(vault.storedFiles()).anySatisfy(file -> assertThat(file).hasBinaryContent(old));

        vault.rename("kept", "file");

        assertThat(Files.readAllBytes(stored)).hasSameSizeAs(old).isNotEqualTo(old);
        assertThat(vault.read("file")).isEqualTo(contents);
        assertThat(vault.attributes("file").modified()).isEqualTo(Instant.ofEpochSecond(7, 9));
        assertThat(vault.attributes("file").mode()).isEqualTo(0444);
        vault.writeRecords();
        // Some clients see that it is the same inode, size and time, and only move their copy.
        Files.delete(stored);
        Files.write(stored, old);
        assertThat(vault.differences()).isEmpty();
    }
}
