package app.coffer.cli;

import app.coffer.app.VaultEntry;
import app.coffer.control.DriveStatus;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.platform.WebClientLimits;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "unlock",
        description = "Mount a vault as a drive, and print where it is.",
        footer = "%nExample: coffer unlock --create ~/Vault")
final class UnlockCommand implements Subcommand {
    @Mixin
    VaultParameter vault = new VaultParameter();

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "MOUNTPOINT",
            description = "An empty or new folder (default: ~/Coffer/NAME).")
    @Nullable
    Path mountPoint;

    @Option(names = "--foreground", description = "Serve the drive from this process, until it is locked.")
    boolean foreground;

    @Option(names = "--serve-only", description = "WebDAV: print the address, and attach no drive.")
    boolean serveOnly;

    @Option(
            names = "--raise-windows-limit",
            description = "WebDAV: first let Windows open files of up to 4 GB. It asks for an administrator.")
    boolean raiseWindowsLimit;

    @Mixin
    UnlockOptions options = new UnlockOptions();

    @Override
    public int run(Context context) throws CofferException {
        options.serveOnly = serveOnly;
        if (raiseWindowsLimit) {
            WebClientLimits.raise();
        }
        var entry = vault.find(context);
        if (!foreground) {
            var unlocked = options.unlock(context, entry, mountPoint);
            announce(context, unlocked.entry(), unlocked.status());
            return 0;
        }
        try (var ready = options.prepare(context, entry, mountPoint)) {
            serveHere(context, ready.entry(), ready.request(), ready.password());
        }
        return 0;
    }

    /** Makes this process the daemon, and returns once the vault is locked. */
    static void serveHere(Context context, VaultEntry entry, UnlockRequest request, Password password)
            throws CofferException {
        context.daemon().run(request, password, status -> {
            try {
                announce(context, entry, status);
            } catch (CofferException e) {
                throw new IOException(e);
            }
        });
    }

    static void announce(Context context, VaultEntry entry, DriveStatus status) throws CofferException {
        var terminal = context.terminal();
        status.remarks().forEach(terminal::say);
        terminal.say("Unlocked " + entry.name() + " through " + status.via() + ".");
        var address = status.address();
        if (context.json()) {
            terminal.json(new VaultReport(entry, status).toJsonWithSecrets());
        } else if (status.mountPoint() == null && address != null) {
            terminal.result(address.url());
            if (address.password() != null) {
                terminal.result("user: " + address.user());
                terminal.result("password: " + address.password());
            }
        } else {
            terminal.result(String.valueOf(status.mountPoint()));
        }
        terminal.flush();
    }
}
