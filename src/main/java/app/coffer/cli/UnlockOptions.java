package app.coffer.cli;

import static java.util.Objects.requireNonNullElse;

import app.coffer.app.VaultEntry;
import app.coffer.control.DriveStatus;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.mount.DriveOptions;
import app.coffer.mount.Via;
import app.coffer.mount.WebDavOptions;
import app.coffer.platform.RealPaths;
import app.coffer.vault.VaultFolders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code unlock} and {@code run} share. Each flag overrides the vault's setting for this time. */
final class UnlockOptions {
    private static final int LAST_PORT = 65_535;

    @Option(names = "--create", description = "Create the vault first if there is none.")
    boolean create;

    @Option(
            names = "--via",
            paramLabel = "DOOR",
            description = "The door: auto, native, fuse or webdav (default: auto).")
    @Nullable
    Via via;

    @Option(names = "--read-only", description = "Refuse every change.")
    boolean readOnly;

    @Option(
            names = "--idle",
            paramLabel = "DURATION",
            converter = Durations.class,
            description = "Lock after this long without use, such as 15m; 0 is never.")
    @Nullable
    Duration idle;

    @Option(names = "--careful-writes", description = "Sync around every write, so that a power cut tears none. Slow.")
    boolean carefulWrites;

    @Option(
            names = "--trash",
            negatable = true,
            description = "Keep deleted and replaced files in the vault's trash, or do not.")
    @Nullable
    Boolean trash;

    @Option(names = "-o", paramLabel = "MOUNT_OPTION", description = "Pass an option to FUSE, such as allow_other.")
    List<String> mountOptions = new ArrayList<>();

    @Option(names = "--port", paramLabel = "N", description = "WebDAV: the port on this computer; 0 picks a free one.")
    @Nullable
    Integer port;

    @Option(
            names = "--auth",
            paramLabel = "password|url",
            description = "WebDAV: let clients in by a random password, or by a random address (default on Windows).")
    WebDavOptions.@Nullable Auth auth;

    /** Set by {@code unlock} alone, since {@code run} needs a drive. */
    boolean serveOnly;

    @Mixin
    CreateOptions creation = new CreateOptions();

    @Mixin
    KeyOptions keys = new KeyOptions();

    /** A vault that exists and is locked, with the password that was given for it. */
    record Ready(VaultEntry entry, UnlockRequest request, Password password) implements AutoCloseable {
        @Override
        public void close() {
            password.close();
        }
    }

    record Unlocked(VaultEntry entry, DriveStatus status) {}

    /** Starts a daemon. */
    Unlocked unlock(Context context, VaultEntry entry, @Nullable Path mountPoint) throws CofferException {
        if (creates(entry)) {
            try (var ready = prepare(context, entry, mountPoint)) {
                return new Unlocked(ready.entry(), context.drives().unlock(ready.request(), ready.password()));
            }
        }
        requireConsistent(mountPoint);
        return new Unlocked(entry, keys.unlock(context, entry, checkedRequest(context, entry, mountPoint)));
    }

    private boolean creates(VaultEntry entry) {
        return create && !VaultFolders.isVault(entry.path());
    }

    private UnlockRequest checkedRequest(Context context, VaultEntry entry, @Nullable Path mountPoint)
            throws CofferException {
        var request = request(context, entry, mountPoint);
        context.drives().checkUnlockable(request);
        return request;
    }

    Ready prepare(Context context, VaultEntry entry, @Nullable Path mountPoint) throws CofferException {
        requireConsistent(mountPoint);
        if (!creates(entry)) {
            return new Ready(entry, checkedRequest(context, entry, mountPoint), keys.password(context, entry));
        }
        var password = creation.password(context, keys.passwords, entry.path(), null);
        try {
            var created =
                    context.vaults().create(entry.path(), null, password, creation.kdf(), creation.configuration());
            if (Objects.equals(trash, true)) {
                context.jobs().turnOnTrash(created.path(), password);
            }
            context.terminal().say("Created " + created.path() + ".");
            CreateOptions.advise(context, created.path(), password);
            return new Ready(created, request(context, created, mountPoint), password);
        } catch (CofferException e) {
            password.close();
            throw e;
        }
    }

    private boolean asksForWebDav() {
        return port != null || auth != null || serveOnly;
    }

    private void requireConsistent(@Nullable Path mountPoint) throws CofferException {
        if (port != null && (port < 0 || port > LAST_PORT)) {
            throw new CofferException(Reason.USAGE, "--port takes a number from 0 to " + LAST_PORT + ".");
        }
        if (asksForWebDav() && via != null && via != Via.WEBDAV && (via != Via.AUTO || serveOnly)) {
            throw new CofferException(
                    Reason.USAGE, "--port, --auth and --serve-only are for WebDAV. Use --via webdav.");
        }
        if (serveOnly && mountPoint != null) {
            throw new CofferException(Reason.USAGE, "--serve-only attaches no drive. Leave out the mount point.");
        }
        if (!mountOptions.isEmpty() && (via == Via.WEBDAV || (via == null && asksForWebDav()))) {
            throw new CofferException(Reason.USAGE, "-o is for FUSE, and means nothing to WebDAV. Leave it out.");
        }
    }

    private UnlockRequest request(Context context, VaultEntry entry, @Nullable Path mountPoint) throws CofferException {
        var saved = entry.drive();
        var drive = new DriveOptions(
                requireNonNullElse(via, asksForWebDav() ? Via.WEBDAV : saved.via()),
                mountPoint != null ? RealPaths.of(mountPoint) : saved.mountPoint(),
                readOnly || saved.readOnly(),
                mountOptions,
                new WebDavOptions(
                        requireNonNullElse(port, saved.webDav().port()),
                        auth != null ? auth : saved.webDav().auth(),
                        serveOnly || saved.webDav().serveOnly()));
        var limit = idle == null ? entry.idle() : idle.isZero() ? null : idle;
        return new UnlockRequest(
                entry.path(),
                entry.name(),
                drive,
                limit,
                keys.masterkey(),
                carefulWrites || entry.carefulWrites(),
                context.vaults().autoLock(),
                trash,
                null);
    }
}
