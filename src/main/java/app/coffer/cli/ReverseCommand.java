package app.coffer.cli;

import app.coffer.app.VaultEntry;
import app.coffer.control.AutoLock;
import app.coffer.control.BackupRequest;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KeyFile;
import app.coffer.fs.reverse.ReverseOptions;
import app.coffer.json.JsonObject;
import app.coffer.mount.DriveOptions;
import app.coffer.mount.Via;
import app.coffer.mount.WebDavOptions;
import app.coffer.platform.RealPaths;
import app.coffer.tasks.JobEvent;
import app.coffer.tasks.ReverseCopy;
import app.coffer.vault.LockedVault;
import app.coffer.vault.ReverseFolder;
import app.coffer.vault.SecondFactors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reverse",
        description = "An encrypted view, or copy, of a plain folder, for backups.",
        footer = "%nExample: coffer reverse copy ~/Documents /mnt/usb/Documents",
        subcommands = {ReverseCommand.Init.class, ReverseCommand.Mount.class, ReverseCommand.Copy.class})
final class ReverseCommand implements Subcommand {
    private static final String FOLDER_HELP = "The plain folder.";

    @Override
    public int run(Context context) throws CofferException {
        throw new CofferException(Reason.USAGE, "Say what to do: init, mount or copy. See 'coffer reverse --help'.");
    }

    /** What the view leaves out. */
    static final class ViewFlags {
        @Option(
                names = "--exclude",
                paramLabel = "PATTERN",
                description = "Leave out what matches, as a line of .gitignore would. May be repeated.")
        List<String> excludes = new ArrayList<>();

        @Option(
                names = "--exclude-from",
                paramLabel = "FILE",
                description = "Read such patterns from FILE, before those of --exclude.")
        List<Path> files = new ArrayList<>();

        @Option(names = "--one-file-system", description = "Leave out what lies on other disks.")
        boolean oneFileSystem;

        ReverseOptions options() throws CofferException {
            var patterns = new ArrayList<String>();
            for (var file : files) {
                try {
                    patterns.addAll(Files.readAllLines(file));
                } catch (IOException e) {
                    throw CofferException.couldNot("read the patterns in " + file, e);
                }
            }
            patterns.addAll(excludes);
            var options = new ReverseOptions(patterns, oneFileSystem);
            options.check();
            return options;
        }
    }

    private static Password password(Context context, PasswordOptions source, Path folder) throws CofferException {

        var entry = context.vaults().at(ReverseFolder.keysOf(folder));
        return new KeyOptions(source)
                .password(context, entry.withName(VaultEntry.of(folder, null).name()));
    }

    @Command(
            name = "init",
            description =
                    "Give a plain folder the keys of its encrypted view, in .coffer-reverse. Its files stay as they are.",
            footer = "%nExample: coffer reverse init ~/Documents")
    static final class Init implements Subcommand {
        @Parameters(index = "0", paramLabel = "FOLDER", description = FOLDER_HELP)
        Path given = Path.of("");

        @Option(
                names = "--from",
                paramLabel = "COPY",
                description =
                        "Take over the keys of a copy that FOLDER was restored from, so that its backups go on there.")
        @Nullable
        Path from;

        @Mixin
        FirstPasswordOptions first = new FirstPasswordOptions();

        @Mixin
        PasswordOptions passwords = new PasswordOptions();

        @Override
        public int run(Context context) throws CofferException {
            var folder = RealPaths.of(given);
            ReverseFolder.checkNew(folder);
            if (from == null) {
                makeKeys(context, folder);
            } else {
                takeKeys(context, folder, RealPaths.of(from));
            }
            var keys = ReverseFolder.keysOf(folder);
            context.terminal()
                    .say("Made the keys in " + keys + ". 'coffer reverse copy' and 'coffer reverse mount' use them.");
            context.terminal()
                    .say("A copy opens with the password alone. 'coffer recovery-key " + keys
                            + "' prints its recovery key.");
            if (context.json()) {
                context.terminal().json(new JsonObject().put("folder", folder).put("keys", keys));
            }
            return 0;
        }

        private void makeKeys(Context context, Path folder) throws CofferException {
            var kdf = Kdf.scrypt(first.kdfCost);

            try (var password = SecondFactors.join(first.read(context, passwords), passwords.secondFactor())) {
                context.vaults().prepareReverse(folder, password, kdf);
            }
        }

        private void takeKeys(Context context, Path folder, Path copy) throws CofferException {
            if (first.file != null || first.kdfCost != KeyFile.DEFAULT_COST) {
                throw new CofferException(
                        Reason.USAGE,
                        "--from keeps the copy's passwords. Change them afterwards, with 'coffer passwd'.");
            }
            LockedVault.read(copy, null);
            try (var password =
                    new KeyOptions(passwords).password(context, context.vaults().at(copy))) {
                ReverseFolder.createFrom(context.newVault(), folder, copy, password);
            }
        }
    }

    @Command(
            name = "mount",
            description = "Show a plain folder as a read-only encrypted vault, until 'coffer lock'.",
            footer = "%nExample: coffer reverse mount ~/Documents /tmp/view")
    static final class Mount implements Subcommand {
        @Parameters(index = "0", paramLabel = "FOLDER", description = FOLDER_HELP)
        Path given = Path.of("");

        @Parameters(index = "1", paramLabel = "MOUNTPOINT", description = "An empty or new folder outside it.")
        Path mountPoint = Path.of("");

        @Option(
                names = "--via",
                paramLabel = "DOOR",
                description = "The door: auto, native, fuse or webdav (default: auto).")
        Via via = Via.AUTO;

        @Option(names = "-o", paramLabel = "MOUNT_OPTION", description = "Pass an option to FUSE, such as allow_other.")
        List<String> mountOptions = new ArrayList<>();

        @Option(names = "--foreground", description = "Serve the view from this process, until it is locked.")
        boolean foreground;

        @Mixin
        ViewFlags view = new ViewFlags();

        @Mixin
        PasswordOptions passwords = new PasswordOptions();

        @Override
        public int run(Context context) throws CofferException {
            var entry = VaultEntry.of(RealPaths.of(given), null);
            var place = RealPaths.of(mountPoint);
            ReverseFolder.requireApart(entry.path(), place, "mount point");
            // The folder lies open anyway, so locking the screen would only break a backup off.
            var request = new UnlockRequest(
                    entry.path(),
                    entry.name(),
                    new DriveOptions(via, place, true, mountOptions, WebDavOptions.DEFAULT),
                    null,
                    null,
                    false,
                    AutoLock.NONE,
                    null,
                    view.options());
            context.drives().checkUnlockable(request);
            try (var password = password(context, passwords, entry.path())) {
                if (foreground) {
                    UnlockCommand.serveHere(context, entry, request, password);
                } else {
                    UnlockCommand.announce(context, entry, context.drives().unlock(request, password));
                }
            }
            return 0;
        }
    }

    @Command(
            name = "copy",
            description = "Make or update an encrypted copy of a plain folder. Only what has changed is written.",
            footer = "%nExample: coffer reverse copy ~/Documents /mnt/usb/Documents --exclude '*.iso'")
    static final class Copy implements Subcommand {

        @Parameters(index = "0", paramLabel = "FOLDER", description = FOLDER_HELP)
        Path given = Path.of("");

        @Parameters(index = "1", paramLabel = "DEST", description = "A new or empty folder, or an earlier copy.")
        Path destination = Path.of("");

        @Option(
                names = "--delete",
                description = "Delete from the copy what the folder no longer has, or what is left out.")
        boolean delete;

        @Mixin
        CopyReport report = new CopyReport();

        @Mixin
        ViewFlags view = new ViewFlags();

        @Mixin
        PasswordOptions passwords = new PasswordOptions();

        @Override
        public int run(Context context) throws CofferException {
            var bar = report.bar(context);
            var request = new BackupRequest(
                    RealPaths.of(given),
                    RealPaths.of(destination),
                    view.options(),
                    new ReverseCopy.Options(delete, report.dryRun, bar.isShown()));
            ReverseFolder.read(request.folder());
            ReverseCopy.checkPlaces(request.folder(), request.destination());
            try (var _ = context.runtime().claimBackup(request.destination());
                    var password = password(context, passwords, request.folder());
                    var interruption = new Interruption(context.terminal(), "The same command goes on from here.")) {
                context.jobs().backUp(request, password, event -> {
                    interruption.check();
                    context.terminal().tell(event);
                    report.show(context, event, bar);
                    if (event instanceof JobEvent.BackedUp done) {
                        report.sumUp(context, counts(done), summary(done));
                    }
                });
            } finally {
                context.terminal().clearProgress();
            }
            return 0;
        }

        private static JsonObject counts(JobEvent.BackedUp done) {
            return new JsonObject()
                    .put("copied", done.copied())
                    .put("unchanged", done.unchanged())
                    .put("bytes", done.bytes())
                    .put("deleted", done.deleted());
        }

        private String summary(JobEvent.BackedUp done) {
            return (report.dryRun ? "Would copy " : "Copied ") + Amounts.files(done.copied()) + " ("
                    + Amounts.size(done.bytes()) + "); " + done.unchanged() + " unchanged"
                    + (delete ? "; " + done.deleted() + (report.dryRun ? " to delete." : " deleted.") : ".");
        }
    }
}
