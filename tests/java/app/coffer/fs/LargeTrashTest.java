package app.coffer.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import app.coffer.api.CipherCombo;
import app.coffer.api.FsException;
import app.coffer.api.Notice;
import app.coffer.storage.StoredFolder;
import app.coffer.testing.Interceptor;
import app.coffer.testing.TestDrive;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The drive waits for no walk through the trash's files, and is right about them all the same. */
class LargeTrashTest {
    private static final int FILES = 20;

    @TempDir
    Path temp;

    /** The stored names that were listed. */
    private final Set<String> listed = ConcurrentHashMap.newKeySet();

    private TestDrive drive;
    private String batch;
    private String keptFile;

    @BeforeEach
    void deleteMoreThanTheLimit() throws Exception {
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        drive = new TestDrive(TestVault.open(folder, root -> Interceptor.wrap(root, this::note)));
        drive.limit(100_000);
        for (int number = 0; number < FILES; number++) {
            drive.vault.write("file" + number, Trees.bytes(10_000));
            drive.vault.remove("file" + number);
        }
        awaitDisksTick();
        drive.reopen();
        try (var whole = TestVault.open(folder)) {
            batch = FileTree.TRASH_FOLDER + "/"
                    + whole.names(FileTree.TRASH_FOLDER).stream()
                            .filter(name -> name.endsWith("history"))
                            .findFirst()
                            .orElseThrow();
            var kept = whole.names(batch).stream()
                    .filter(name -> name.contains("file"))
                    .toList();
            var stored = whole.tree()
                    .stored()
                    .pathsOf(whole.node(batch + "/" + kept.getFirst()))
                    .getFirst();
            keptFile = Path.of(stored).getFileName().toString();
        }
        listed.clear();
    }

    private static void awaitDisksTick() {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }

    private boolean note(Object real, String method, Object[] arguments) throws FsException {
        if (method.equals("list")) {
            ((StoredFolder) real).list().forEach(child -> listed.add(child.name()));
        }
        return true;
    }

    @AfterEach
    void close() throws Exception {
        drive.close();
    }

    @Test
    void noBatchIsListedToShowTheDriveToChangeItOrToTellOfAFlood() throws Exception {
        assertThat(drive.vault.names("")).isEmpty();
        drive.vault.mkdir("folder");
        drive.vault.rmdir("folder");

        assertThat(drive.notices()).containsExactly(Notice.Type.TRASH_FLOOD);
        assertThat(listed).isNotEmpty().doesNotContain(keptFile);
        assertThat(drive.kept()).hasSize(FILES);
        assertThat(listed).contains(keptFile);
    }

    @Test
    void whatHasBeenTakenOutOfABatchNoLongerCountsAsAFlood() throws Exception {
        try (var whole = TestVault.open(drive.vault.folder())) {
            for (var name : whole.names(batch)) {
                if (name.contains("file1")) {
                    whole.remove(batch + "/" + name);
                }
            }
        }
        drive.limit(110_000);
        drive.reopen();

        assertThat(drive.notices()).isEmpty();
    }

    @Test
    void aFolderThatAnotherAppHasMovedIntoABatchIsNoOrphan() throws Exception {
        try (var whole = TestVault.open(drive.vault.folder())) {
            whole.mkdir("folder");
            whole.write("folder/file", "text");
            whole.rename("folder", batch + "/folder");
        }
        drive.reopen();

        assertThat(drive.vault.names("")).isEmpty();
        assertThat(drive.notices()).doesNotContain(Notice.Type.ORPHANED);
    }

    @Test
    void aBatchThatHasLostItsEntryIsFoundAgain() throws Exception {
        var repairs = drive.tree.repairs();
        int before = repairs.oddities();
        try (var whole = TestVault.open(drive.vault.folder())) {
            var entry = whole.tree().stored().pathsOf(whole.node(batch)).getFirst();
            Files.delete(drive.vault.folder().resolve(entry));
        }

        await().pollInSameThread().until(() -> repairs.oddities() != before);

        assertThat(drive.kept()).hasSize(FILES);
    }
}
