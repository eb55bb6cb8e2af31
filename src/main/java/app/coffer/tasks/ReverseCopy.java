package app.coffer.tasks;

import static java.util.Objects.requireNonNull;

import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.Layout;
import app.coffer.fs.Access;
import app.coffer.fs.Entry;
import app.coffer.fs.Name;
import app.coffer.fs.Node;
import app.coffer.fs.reverse.ReverseOptions;
import app.coffer.fs.reverse.ReverseTree;
import app.coffer.storage.Kind;
import app.coffer.storage.StoredFolder;
import app.coffer.vault.NewVault;
import app.coffer.vault.OpenVault;
import app.coffer.vault.ReverseFolder;
import app.coffer.vault.VaultFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a vault folder up to date with a plain folder's encrypted view. Each file takes its place in one step, and a
 * folder's contents come before its entry, so the copy is a sound vault wherever this stops. Deleting comes last.
 */
public final class ReverseCopy {
    private static final int OWNER_BITS = 0700;

    private final ReverseTree view;
    private final Options options;
    private final JobEvent.Listener listener;
    private final Problems problems;
    private final Tally tally;
    private final CopiedFiles files;
    private final Leftovers leftovers;
    private final @Nullable StoredFolder top;
    private long unchanged;
    private long copied;
    private long bytes;
    private boolean sawEverything = true;

    /**
     * How to copy.
     *
     * @param delete remove from the copy what the view does not have
     * @param measure count everything first, so that progress has totals
     */
    public record Options(boolean delete, boolean dryRun, boolean measure) {}

    /** {@code top} is null in a dry run to a folder that does not exist, and so is every folder below that does not. */
    private ReverseCopy(ReverseTree view, @Nullable StoredFolder top, Options options, JobEvent.Listener listener) {
        this.view = view;
        this.top = top;
        this.options = options;
        this.listener = listener;
        problems = new Problems(listener);
        tally = new Tally(listener);
        files = new CopiedFiles(view, tally, options.delete());
        leftovers = new Leftovers(options.dryRun(), tally);
    }

    /** Refuses what can be refused without the password. */
    public static void checkPlaces(Path folder, Path destination) throws CofferException {
        ReverseFolder.requireApart(folder, destination, "destination");
        if (!VaultFolders.isVault(destination) && !CopiedFiles.holdsOnlyUnfinished(destination)) {
            try {
                NewVault.checkPlace(destination);
            } catch (CofferException e) {
                throw new CofferException(
                        Reason.FAILED,
                        destination
                                + " holds other files, or lies in a vault. Choose a new or empty folder, or an earlier copy.",
                        e);
            }
        }
    }

    public static void run(
            OpenVault keys, Path destination, ReverseOptions leftOut, Options options, JobEvent.Listener listener)
            throws CofferException {
        var folder = ReverseFolder.folderOf(keys);
        checkPlaces(folder, destination);
        if (VaultFolders.isVault(destination) && !ReverseFolder.isCopy(keys, destination)) {
            throw new CofferException(
                    Reason.FAILED,
                    destination + " is another vault, or a copy under other keys than " + folder
                            + " has now. Choose a new or empty folder.");
        }
        try (var view = ReverseFolder.view(keys, leftOut)) {
            if (view.list(view.topContent().node()).items().size() <= 1) {
                throw new CofferException(
                        Reason.FAILED,
                        folder
                                + " is empty, or all of it is excluded, so nothing was done. Check that its disk is plugged in.");
            }
            if (!options.dryRun()) {
                Files.createDirectories(destination);
            }
            try (var top = Files.exists(destination) ? StoredFolder.open(destination) : null) {
                new ReverseCopy(view, top, options, listener).run();
            }
        } catch (IOException e) {
            throw new CofferException(
                    Reason.FAILED,
                    "The copy to " + destination + " stopped: "
                            + FsException.of(e).getMessage()
                            + ". Mend that and start it again, and it goes on from there.",
                    e);
        }
    }

    private void run() throws FsException, CofferException {
        if (options.measure()) {
            measure(view.topContent().node());
        }
        // The configuration says whose copy this is, so it comes first.
        copyEntry(view.root(), Name.of(Layout.CONFIGURATION_FILE), top, "");
        var names = namesIn(view.root());
        for (var name : names) {
            if (!name.equals(Layout.DATA_FOLDER)) {
                copyEntry(view.root(), Name.of(name), top, "");
            }
        }
        copyContent(view.topContent());
        if (top != null && options.delete()) {
            leftovers.noteKeys(top, names);
            if (sawEverything) {
                leftovers.delete(top);
            } else {
                listener.accept(new JobEvent.Problem(
                        "--delete", "nothing was deleted, since a part of the folder could not be read"));
            }
        }
        tally.tell();
        listener.accept(new JobEvent.BackedUp(copied, unchanged, bytes, leftovers.count()));
        problems.failIfAny("copied");
    }

    private void measure(Node folder) throws CofferException {
        try {
            for (var item : view.list(folder).items()) {
                var entry = view.lookup(folder, item.name());
                var content = view.contentBehind(entry.node());
                if (item.kind() == Kind.FOLDER) {
                    measure(content != null ? content.node() : entry.node());
                } else if (view.plainFileOf(entry.node()) != null) {
                    tally.expect(entry.attributes().size());
                }
            }
        } catch (FsException _) {
            // The copy will name it.
        }
    }

    private SortedSet<String> namesIn(Node folder) throws FsException {
        return view.list(folder).items().stream()
                .map(item -> item.name().text())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void copyContent(Entry content) throws FsException, CofferException {
        var steps = requireNonNull(view.pathOf(content.node())).names().stream()
                .map(Name::text)
                .toList();
        var path = String.join("/", steps);
        var names = namesIn(content.node());
        leftovers.keep(path);
        try (var data = open(top, steps.get(0));
                var prefix = open(data, steps.get(1));
                var target = open(prefix, steps.get(2))) {
            copyEntries(content.node(), names, target, path + "/");
            if (prefix != null && !options.dryRun()) {
                var wanted = content.attributes();
                // Its owner must be able to update and delete the copy.
                CopiedFiles.align(prefix, steps.get(2), wanted.mode() | OWNER_BITS, wanted.modified());
            }
        }
    }

    private void copyEntries(Node folder, Set<String> names, @Nullable StoredFolder target, String path)
            throws FsException, CofferException {
        for (var name : names) {
            copyEntry(folder, Name.of(name), target, path);
        }
        if (target != null) {
            for (var child : target.list()) {
                if (CopiedFiles.isUnfinished(child.name()) && !options.dryRun()) {
                    target.removeFile(child.name());
                } else if (options.delete() && !names.contains(child.name())) {
                    leftovers.note(path, child.name());
                }
            }
            if (options.delete() && !options.dryRun()) {
                target.sync();
            }
        }
    }

    private void copyEntry(Node folder, Name name, @Nullable StoredFolder target, String path)
            throws FsException, CofferException {
        boolean isFolder = true;
        try {
            var entry = view.lookup(folder, name);
            isFolder = entry.node().kind() == Kind.FOLDER;
            var place =
                    target != null && isInTheWay(entry, target, name.text()) ? makeWay(target, name.text()) : target;
            if (!isFolder) {
                copyFile(entry, place, name.text());
                return;
            }
            var content = view.contentBehind(entry.node());
            if (content != null) {
                copyContent(content);
            }
            try (var holder = open(place, name.text())) {
                // The long name comes before what makes the entry count.
                var inner = new TreeSet<String>(Comparator.<String, Boolean>comparing(Leftovers.CARRIERS::contains)
                        .thenComparing(Comparator.naturalOrder()));
                inner.addAll(namesIn(entry.node()));
                copyEntries(entry.node(), inner, holder, path + name + "/");
            }
        } catch (FsException e) {
            if (e.is(Errno.NO_SPACE) || e.is(Errno.READ_ONLY)) {
                throw e;
            }
            sawEverything &= !isFolder;
            problems.add(view.describe(folder, name), e);
        }
    }

    /** Whether the copy has a file, folder or link under this name, where the source now has one of the other two. */
    private boolean isInTheWay(Entry entry, StoredFolder target, String name) throws FsException {
        var present = target.stat(name);
        if (present == null || present.kind() != Kind.FOLDER || entry.node().kind() != Kind.FOLDER) {
            return present != null && present.kind() != entry.node().kind();
        }
        var wanted = namesIn(entry.node());
        try (var holder = target.openFolder(name)) {
            return holder.list().stream()
                    .map(StoredFolder.Child::name)
                    .anyMatch(inner -> Leftovers.CARRIERS.contains(inner) && !wanted.contains(inner));
        }
    }

    private @Nullable StoredFolder makeWay(StoredFolder target, String name) throws FsException, CofferException {
        if (!options.delete()) {
            throw new FsException(
                    Errno.EXISTS, "the copy has another kind of thing under this name, which only --delete replaces");
        }
        leftovers.deleteEntry(target, name);
        return options.dryRun() ? null : target;
    }

    private void copyFile(Entry file, @Nullable StoredFolder target, String name) throws FsException, CofferException {
        var plain = view.plainFileOf(file.node());
        long size = file.attributes().size();
        var present = target == null ? null : target.stat(name);
        boolean isCurrent =
                target != null && present != null && files.isCurrent(file, plain != null, target, name, present);
        if (options.dryRun() && !isCurrent) {
            view.open(file.node(), Access.READ, false).close();
            if (plain != null) {
                listener.accept(new JobEvent.Planned(plain));
            }
        } else if (target != null && !isCurrent) {
            files.write(file, plain != null, target, name, present != null);
        } else if (target != null
                && present != null
                && !options.dryRun()
                && present.mode() != CopiedFiles.modeOf(file)) {
            CopiedFiles.align(target, name, CopiedFiles.modeOf(file), present.modified());
        }
        if (plain != null) {
            unchanged += isCurrent ? 1 : 0;
            copied += isCurrent ? 0 : 1;
            bytes += isCurrent ? 0 : size;
            tally.addBytes(isCurrent || options.dryRun() ? size : 0);
            tally.addFile(isCurrent);
        }
    }

    private @Nullable StoredFolder open(@Nullable StoredFolder parent, String name) throws FsException {
        if (parent == null || parent.stat(name) == null) {
            if (parent == null || options.dryRun()) {
                return null;
            }
            parent.createFolder(name, Layout.FOLDER_MODE);
            if (options.delete()) {
                parent.sync();
            }
        }
        return parent.openFolder(name);
    }
}
