package app.coffer.sync;

import static app.coffer.testing.Failures.assertFails;

import app.coffer.api.CipherCombo;
import app.coffer.api.Errno;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each reading of the clock takes a millisecond here, so a look at all folders earns a rest. */
class SlowLooksTest {
    @TempDir
    Path temp;

    private final AtomicLong millis = new AtomicLong();

    @Test
    void aDeletionAfterAPauseSeesASecondNameThatArrivedInIt() throws Exception {
        var folder = TestVault.createLocked(temp.resolve("here"), CipherCombo.SIV_GCM);
        try (var here = TestVault.open(folder, 1, () -> Instant.ofEpochMilli(millis.incrementAndGet()))) {
            here.mkdir("Inbox");
            here.mkdir("Inbox/Tax");
            here.mkdir("Done");
            here.write("Inbox/Tax/2025.pdf", "tax");
            try (var there = TestVault.open(Trees.copy(folder, temp.resolve("there")))) {
                there.rename("Inbox/Tax", "Done/Tax");
                var entry =
                        there.tree().stored().pathsOf(there.node("Done/Tax")).getFirst();
                for (int look = 0; look < 4; look++) {
                    here.write("Inbox/spam", "");
                    millis.addAndGet(10_000);
                    here.remove("Inbox/spam");
                }
                Files.createDirectories(folder.resolve(entry).getParent());
                Files.copy(there.folder().resolve(entry), folder.resolve(entry));
            }
            millis.addAndGet(100);

            assertFails(Errno.BUSY, () -> here.remove("Inbox/Tax/2025.pdf"));
        }
    }
}
