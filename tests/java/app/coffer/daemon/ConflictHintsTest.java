package app.coffer.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConflictHintsTest {
    @ParameterizedTest
    @CsvSource({
        "aB-_cD== (conflicted copy 2026-01-31).c9r, true",
        "aB-_cD==.sync-conflict-20260131-101500-ABCDEFG.c9r, true",
        "aB-_cD==-LAPTOP.c9s, true",
        "aB-_cDeF-LAPTOP.c9r, true",
        "aB-_cD==.c9r, false",
        "dirid.c9r, false",
        ".syncthing.aB-_cD==.c9r.tmp, false",
        "desktop.ini, false"
    })
    void onlyACopyThatComesOrGoesIsNews(String name, boolean isCopy, @TempDir Path vault) throws IOException {
        var folder = Files.createDirectories(vault.resolve("d/AB/CDEF"));
        Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
        var hints = new ConflictHints(vault);
        assertThat(hints.readAgain(hints.changedFolders())).isFalse();

        Files.createFile(folder.resolve(name));
        assertThat(hints.readAgain(hints.changedFolders())).isEqualTo(isCopy);
        assertThat(hints.changedFolders()).isEmpty();

        Files.delete(folder.resolve(name));
        Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
        assertThat(hints.readAgain(hints.changedFolders())).isEqualTo(isCopy);
    }

    @Test
    void aLinkInAFoldersPlaceIsNotFollowed(@TempDir Path vault, @TempDir Path outside) throws IOException {
        var folder = Files.createDirectories(vault.resolve("d/AB/CDEF"));
        Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
        var hints = new ConflictHints(vault);
        assertThat(hints.readAgain(hints.changedFolders())).isFalse();

        Files.createFile(outside.resolve("aB-_cD==-LAPTOP.c9s"));
        Files.delete(folder);
        Files.createSymbolicLink(folder, outside);
        assertThat(hints.readAgain(hints.changedFolders())).isFalse();
    }
}
