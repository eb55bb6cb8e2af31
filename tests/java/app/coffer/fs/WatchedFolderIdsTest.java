package app.coffer.fs;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CipherCombo;
import app.coffer.api.Name;
import app.coffer.testing.TestVault;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a watched folder a subfolder's ID is remembered. Here the entry of "one" comes to hold the ID of "two". */
class WatchedFolderIdsTest {
    @TempDir
    Path temp;

    private volatile Duration skipped = Duration.ZERO;
    private TestVault vault;
    private Watcher watcher;
    private Node one;
    private Node two;
    private Path entry;
    private Path otherEntry;

    @BeforeEach
    void watch() throws Exception {
        var folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_GCM);
        vault = TestVault.open(folder, 1, () -> Instant.now().plus(skipped));
        vault.mkdir("one");
        vault.mkdir("two");
        one = vault.node("one");
        two = vault.node("two");
        entry = folder.resolve(vault.tree().stored().pathsOf(one).getFirst());
        otherEntry = folder.resolve(vault.tree().stored().pathsOf(two).getFirst());
        watcher = vault.tree().watcher(new Watcher.Listener() {
            @Override
            public void entryChanged(Node folder, Name name) {}

            @Override
            public void listingChanged(Node folder) {}

            @Override
            public void anythingChanged(Node folder) {}
        });
        assertThat(watcher.add(vault.tree().root())).isTrue();
    }

    @AfterEach
    void close() throws Exception {
        watcher.close();
        vault.close();
    }

    private Node lookUp() throws Exception {
        return vault.tree().lookup(vault.tree().root(), Name.of("one")).node();
    }

    /** The disk's own clock has to tick. */
    private void haveItRemembered() throws Exception {
        Thread.sleep(50);
        assertThat(lookUp()).isSameAs(one);
    }

    @Test
    void anEntryThatIsWrittenOverAndKeepsItsTimeIsReadAgainAtOnce() throws Exception {
        haveItRemembered();

        var modified = Files.getLastModifiedTime(entry);
        Files.write(entry, Files.readAllBytes(otherEntry), WRITE);
        Files.setLastModifiedTime(entry, modified);

        assertThat(lookUp()).isSameAs(two);
    }

    @Test
    void soIsOneThatIsReplaced() throws Exception {
        haveItRemembered();

        Files.move(otherEntry, entry, REPLACE_EXISTING);

        assertThat(lookUp()).isSameAs(two);
    }

    @Test
    void soIsOneWhoseNodeIsReplaced() throws Exception {
        haveItRemembered();

        Files.move(entry.getParent(), temp.resolve("away"));
        Files.move(otherEntry.getParent(), entry.getParent());

        assertThat(lookUp()).isSameAs(two);
    }

    @Test
    void aChangeThatMovesNoTimeShowsWithinHalfASecond() throws Exception {
        var id = Files.readAllBytes(entry);
        try (var arena = Arena.ofConfined();
                var file = FileChannel.open(entry, READ, WRITE)) {
            var map = file.map(FileChannel.MapMode.READ_WRITE, 0, id.length, arena)
                    .asByteBuffer();
            // Only the first write to a page moves the times.
            map.put(0, id);
            haveItRemembered();

            map.put(0, Files.readAllBytes(otherEntry));
        }
        skipped = Duration.ofMillis(500);

        assertThat(lookUp()).isSameAs(two);
    }
}
