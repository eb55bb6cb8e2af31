package app.coffer.daemon;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.fs.FileTree;
import app.coffer.mount.Drive;
import app.coffer.mount.DriveOptions;
import app.coffer.mount.MountPoints;
import app.coffer.mount.Via;
import app.coffer.mount.fuse.FuseDrive;
import app.coffer.mount.linux.NativeDrive;
import app.coffer.mount.webdav.WebDavDrive;
import app.coffer.mount.webdav.attach.Attacher;
import app.coffer.mount.webdav.attach.GioAttacher;
import app.coffer.mount.webdav.attach.MacAttacher;
import app.coffer.mount.webdav.attach.WindowsAttacher;
import app.coffer.platform.Environment;
import app.coffer.platform.Libc;
import app.coffer.platform.Log;
import app.coffer.platform.MacVolumes;
import app.coffer.platform.Os;
import app.coffer.platform.WindowsNetworkDrives;
import app.coffer.sync.SyncFolders;
import app.coffer.vault.VaultFolders;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts a tree behind the door that was asked for. */
final class Doors {
    private final Environment environment;
    private final SecureRandom random;
    private final Clock clock;
    private final Log log;
    private final BeforeMount beforeMount;
    private final Consumer<String> remarks;

    /** Hears where the drive will appear, before it does. */
    interface BeforeMount {
        void accept(@Nullable Path mountPoint) throws CofferException;
    }

    /** @param remarks hears how the drive differs from what was asked for */
    Doors(
            Environment environment,
            SecureRandom random,
            Clock clock,
            Log log,
            BeforeMount beforeMount,
            Consumer<String> remarks) {
        this.environment = environment;
        this.random = random;
        this.clock = clock;
        this.log = log;
        this.beforeMount = beforeMount;
        this.remarks = remarks;
    }

    /** Takes the first door that this machine has. */
    Drive open(FileTree tree, String name, DriveOptions options) throws CofferException {
        CofferException missing = null;
        for (var door : candidates(options.via())) {
            if (door == Via.WEBDAV && missing != null) {
                remarks.accept(missing.getMessage() + " For now, the drive goes through WebDAV.");
            }
            try {
                return switch (door) {
                    case NATIVE -> nativeDrive(tree, mountPoint(name, options), options);
                    case FUSE -> fuseDrive(tree, name, options);
                    case WEBDAV, AUTO -> webDavDrive(tree, name, options);
                };
            } catch (CofferException e) {
                if (e.reason() != Reason.NO_DOOR) {
                    throw e;
                }
                missing = e;
            }
        }
        throw requireNonNull(missing);
    }

    /** Libfuse is worth a try where the native door fails: as root, it mounts without fusermount. */
    private static List<Via> candidates(Via asked) {
        if (asked != Via.AUTO) {
            return List.of(asked);
        }
        return Libc.isAvailable() ? List.of(Via.NATIVE, Via.FUSE, Via.WEBDAV) : List.of(Via.FUSE, Via.WEBDAV);
    }

    private Drive nativeDrive(FileTree tree, Path mountPoint, DriveOptions options) throws CofferException {
        NativeDrive.requireAvailable();
        beforeMount.accept(mountPoint);
        return NativeDrive.mount(tree, mountPoint, options, log);
    }

    private Drive fuseDrive(FileTree tree, String name, DriveOptions options) throws CofferException {
        var mountPoint = mountPoint(name, options);
        var drive = FuseDrive.prepare(tree, mountPoint, clock, log);
        beforeMount.accept(mountPoint);
        drive.mount(name, options);
        return drive;
    }

    private Drive webDavDrive(FileTree tree, String name, DriveOptions options) throws CofferException {
        // Only on macOS is it a mount of our own; elsewhere the system says where the drive went.
        boolean attaches = !options.webDav().serveOnly();
        var folder = attaches && environment.os() == Os.MACOS ? mountPoint(name, options) : null;
        if (attaches && environment.os() == Os.LINUX && options.mountPoint() != null) {
            var unused = mountPoint(name, options);
            // What a script saves there, believing it to be the drive, must not land as cleartext.
            MountPoints.prepare(unused);
            MountPoints.sealer(unused).close();
            remarks.accept("A WebDAV drive cannot appear at " + unused + ". Save nothing there.");
        }
        beforeMount.accept(folder);
        var drive = WebDavDrive.serve(tree, name, options, random, clock, log);
        if (attaches) {
            drive.attach(folder != null ? new MacAttacher(folder, MacVolumes::mount) : attacher(options.mountPoint()));
            try {
                beforeMount.accept(drive.mountPoint());
            } catch (CofferException e) {
                drive.unmount(true);
                throw e;
            }
        }
        return drive;
    }

    private Attacher attacher(@Nullable Path wanted) {
        return environment.os() == Os.WINDOWS
                ? new WindowsAttacher(
                        wanted,
                        new WindowsNetworkDrives(environment),
                        environment.settingsFolder().resolve("webdav-explained"))
                : new GioAttacher();
    }

    private Path mountPoint(String name, DriveOptions options) throws CofferException {
        var given = options.mountPoint();
        var mountPoint = given != null ? given : MountPoints.pick(environment.drivesFolder(), name);
        var vault = VaultFolders.enclosing(requireNonNullElse(mountPoint.getParent(), mountPoint));
        if (vault != null) {
            throw new CofferException(
                    Reason.MOUNT_POINT_UNUSABLE,
                    "The mount point " + mountPoint + " lies inside the vault folder " + vault
                            + ", where a sync client would upload your files unencrypted. Choose one outside it.");
        }
        var synced = SyncFolders.find(environment).holding(mountPoint);
        if (synced.isPresent()) {
            throw new CofferException(
                    Reason.MOUNT_POINT_UNUSABLE,
                    "The mount point " + mountPoint + " lies inside "
                            + synced.get().path() + ", from which "
                            + synced.get().client().title()
                            + " would upload your files unencrypted. Choose one outside it.");
        }
        if (given == null && environment.os() == Os.LINUX) {
            MountPoints.askIndexersToSkip(environment.drivesFolder());
        }
        return mountPoint;
    }
}
