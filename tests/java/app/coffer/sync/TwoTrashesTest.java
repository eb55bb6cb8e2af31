package app.coffer.sync;

import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CipherCombo;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Job;
import app.coffer.api.Name;
import app.coffer.api.TrashSettings;
import app.coffer.api.TreePath;
import app.coffer.fs.Listing;
import app.coffer.fs.trash.Trash;
import app.coffer.fs.trash.TrashTree;
import app.coffer.testing.TestDrive;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two machines each turn the trash on before they hear of the other, so its folder gets a conflicted copy. */
class TwoTrashesTest implements Trash.RestoreListener {
    @TempDir
    Path temp;

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDriveHidesBothAndWhatEitherKeptComesBack(boolean mergesFolders) throws Exception {
        var folder = TestVault.createLocked(temp.resolve("one"), CipherCombo.SIV_GCM);
        try (var vault = TestVault.open(folder)) {
            vault.write("a", "deleted here");
            vault.write("b", "deleted there");
        }
        var copy = Trees.copy(folder, temp.resolve("other"));
        var client = new SimulatedClient(
                new SimulatedClient.Habits(Client.DROPBOX, mergesFolders, true), List.of(folder, copy), random);
        turnOnAndDelete(folder, "a");
        turnOnAndDelete(copy, "b");
        client.deliverAll();

        try (var vault = TestVault.open(folder);
                var trash = trashOf(vault)) {
            assertThat(vault.names("/")).hasSize(2).allMatch(name -> name.startsWith(".coffer-trash"));
            assertThat(trash.isKeeping()).isTrue();
            trash.restoring().restore(TreePath.ROOT, TreePath.ROOT, null, this);

            var drive = new TrashTree(trash, InstantSource.system());
            assertThat(drive.list(drive.root()).items())
                    .extracting(Listing.Item::name)
                    .containsExactlyInAnyOrder(Name.of("a"), Name.of("b"));
            assertThat(vault.text("a")).isEqualTo("deleted here");
            assertThat(vault.text("b")).isEqualTo("deleted there");
        }
    }

    @Test
    void theChangesOfTwoMachinesAreOneHistory() throws Exception {
        var vault = TestVault.create(temp.resolve("one"));
        var drive = new TestDrive(vault);
        vault.mkdir("docs");
        vault.write("docs/a", "first");
        vault.write("b", "deleted there");
        var start = vault.describe();
        var before = drive.pass(Duration.ofMinutes(1));
        drive.reopen();
        var copy = Trees.copy(vault.folder(), temp.resolve("other"));
        var client = new SimulatedClient(
                new SimulatedClient.Habits(Client.DROPBOX, true, true), List.of(vault.folder(), copy), random);
        vault.rename("docs", "papers");
        try (var other = new TestDrive(TestVault.open(copy))) {
            other.pass(Duration.ofMinutes(5));
            other.vault.write("docs/a", "second");
            other.vault.remove("b");
        }
        drive.pass(Duration.ofMinutes(10));
        drive.reopen();
        client.deliverAll();
        drive.reopen();
        assertThat(vault.text("papers/a")).isEqualTo("second");

        assertThat(drive.export("/", before, temp.resolve("out"))).isEmpty();
        assertThat(Trees.describe(temp.resolve("out"))).isEqualTo(start);
        drive.close();
    }

    @Test
    void aMachineGoesOnLoggingWhenAnotherEmptiesTheTrash() throws Exception {
        try (var drive = new TestDrive(TestVault.create(temp.resolve("one")))) {
            drive.vault.write("a", "first");
            // A second tree over the same folder is a sync without delay.
            try (var other = new TestDrive(TestVault.open(temp.resolve("one")))) {
                other.run(new Job.TrashEmpty(), Event.class);
            }
            var before = drive.pass(Duration.ofSeconds(10));
            drive.vault.rename("a", "b");
            drive.reopen();

            assertThat(drive.export("/", before, temp.resolve("out"))).isEmpty();
            assertThat(Trees.describe(temp.resolve("out"))).containsOnlyKeys("a");
            assertThat(drive.run(new Job.Check(false, false, false, false), Event.Finding.class))
                    .isEmpty();
        }
    }

    private void turnOnAndDelete(Path folder, String name) throws Exception {
        try (var vault = TestVault.open(folder);
                var trash = trashOf(vault)) {
            trash.configure(_ -> new TrashSettings(true, Duration.ofDays(30), 1L << 30));
            var drive = new TrashTree(trash, InstantSource.system());
            drive.remove(drive.root(), Name.of(name));
        }
    }

    private Trash trashOf(TestVault vault) {
        return new Trash(vault.tree(), null, InstantSource.system(), random, Runnable::run);
    }

    @Override
    public void restored(TreePath path, long size) {}

    @Override
    public void left() {
        throw new AssertionError("a file stayed in the trash");
    }

    @Override
    public void failed(TreePath path, FsException failure) {
        throw new AssertionError(path.toString(), failure);
    }
}
