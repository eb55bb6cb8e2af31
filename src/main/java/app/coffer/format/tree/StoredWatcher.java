package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.format.Layout;
import app.coffer.fs.Entry;
import app.coffer.fs.Node;
import app.coffer.fs.Watcher;
import app.coffer.storage.FolderEvents;
import app.coffer.storage.RootFolder;
import app.coffer.storage.StoredFolder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a folder through the disk's events on its content folder, and on the nodes in that. It covers what is usual:
 * a file that lies where its name belongs, and a listing with no copy, stand-in or gap.
 */
final class StoredWatcher implements Watcher {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(10);

    private final Ciphertext disk;
    private final ContentFolders contents;
    private final Survey survey;
    private final Listener listener;

    // All guarded by this object's monitor.
    private final Map<Integer, Watch> byNumber = new HashMap<>();
    private @Nullable FolderEvents events;
    private @Nullable StoredFolder root;
    private long triedMillis;
    private int onData = FolderEvents.NO_WATCH;
    private boolean closed;

    /** On one folder. */
    final class Watch {
        private final FolderNode folder;
        private final int onContent;
        private final Set<Integer> onNodes = new HashSet<>(0);

        private Watch(FolderNode folder, int onContent) {
            this.folder = folder;
            this.onContent = onContent;
        }

        /** For before a node in the content folder is read. Returns whether a change in it will be heard of. */
        boolean addNode(String path) {
            synchronized (StoredWatcher.this) {
                int number =
                        events != null && equals(folder.watch()) ? events.watchChanges(path) : FolderEvents.NO_WATCH;
                if (number != FolderEvents.NO_WATCH) {
                    onNodes.add(number);
                    byNumber.put(number, this);
                }
                return number != FolderEvents.NO_WATCH;
            }
        }
    }

    StoredWatcher(Ciphertext disk, ContentFolders contents, Survey survey, Listener listener) {
        this.disk = disk;
        this.contents = contents;
        this.survey = survey;
        this.listener = listener;
    }

    @Override
    public synchronized boolean add(Node node) {
        var source = node instanceof FolderNode ? events() : null;
        if (source == null) {
            return false;
        }
        var folder = (FolderNode) node;
        if (folder.watch() == null) {
            int number = source.watchChanges(folder.content());
            if (number == FolderEvents.NO_WATCH || byNumber.containsKey(number)) {
                return false;
            }
            var watch = new Watch(folder, number);
            byNumber.put(number, watch);
            folder.setWatch(watch);
        }
        return true;
    }

    private @Nullable FolderEvents events() {
        if (events != null || closed || disk.vaultFolder().state() == RootFolder.State.GONE) {
            return events;
        }
        if (disk.root().equals(root) && Math.abs(disk.clock().millis() - triedMillis) < RETRY_AFTER.toMillis()) {
            return null;
        }
        triedMillis = disk.clock().millis();
        root = disk.root();
        events = FolderEvents.under(root);
        // A content folder hears nothing when a folder above it is moved.
        onData = events == null ? FolderEvents.NO_WATCH : events.watchDepartures(Layout.DATA_FOLDER);
        if (onData == FolderEvents.NO_WATCH) {
            loseAll();
        }
        return events;
    }

    @Override
    public synchronized void remove(Node node) {
        var watch = node instanceof FolderNode folder ? folder.watch() : null;
        if (watch == null) {
            return;
        }
        watch.folder.setWatch(null);
        unwatch(watch.onContent, watch);
        watch.onNodes.forEach(number -> unwatch(number, watch));
    }

    /** A node that has been moved may belong to another folder's watch by now. */
    private void unwatch(int number, Watch watch) {
        if (byNumber.remove(number, watch) && events != null) {
            events.unwatch(number);
        }
    }

    @Override
    public boolean isWatching(Node node) {
        return node instanceof FolderNode folder && folder.isWatched();
    }

    @Override
    public boolean covers(Node folder, Entry file) {
        // A file with several names can be changed through another folder.
        return file.node().kind() == Kind.FILE
                && file.attributes().links() == 1
                && isWatching(folder)
                && ((LeafNode) file.node()).liesUsuallyIn(folder);
    }

    @Override
    public synchronized void catchUp() {
        if (events == null) {
            return;
        }
        if (!disk.root().equals(root) || disk.vaultFolder().state() == RootFolder.State.GONE) {
            loseAll();
            root = null;
            return;
        }
        for (var event : events.take()) {
            var watch = byNumber.get(event.watch());
            if (event.type() == FolderEvents.Type.OVERFLOW || event.watch() == onData) {
                // The watches may be on folders that lie elsewhere by now.
                loseAll();
                root = null;
                return;
            } else if (watch != null && event.watch() == watch.onContent) {
                inContent(watch.folder, event);
            } else if (watch != null) {
                if (event.type() == FolderEvents.Type.GONE) {
                    watch.onNodes.remove(event.watch());
                    unwatch(event.watch(), watch);
                }
                listener.listingChanged(watch.folder);
            }
        }
    }

    private void inContent(FolderNode folder, FolderEvents.Event event) {
        // Deleting a tree leaves an event for each of its files, whose names are not worth decrypting.
        if (event.type() == FolderEvents.Type.ENTRY && !folder.isRemoved()) {
            var decrypted = disk.names().decrypt(event.name(), folder.directoryId());
            try {
                if (decrypted != null) {
                    listener.entryChanged(folder, Name.of(decrypted.name()));
                }
            } catch (FsException _) {
                // No file was found under a name that cannot be one.
            }
            listener.listingChanged(folder);
        } else if (event.type() == FolderEvents.Type.ATTRIBUTES && mayBeEntered(folder)) {
            listener.listingChanged(folder);
        } else {
            remove(folder);
            listener.anythingChanged(folder);
        }
    }

    private boolean mayBeEntered(FolderNode folder) {
        try (var content = disk.root().openFolder(folder.content())) {
            content.stat(Layout.OWN_ID_FILE);
            return true;
        } catch (FsException _) {
            return false;
        }
    }

    private void loseAll() {
        if (events != null) {
            events.close();
            events = null;
        }
        for (var watch : Set.copyOf(byNumber.values())) {
            watch.folder.setWatch(null);
            listener.anythingChanged(watch.folder);
        }
        byNumber.clear();
    }

    @Override
    public void confirmListing(Node node) {
        survey.refreshForReading();
        catchUp();
        try {
            if (node instanceof FolderNode folder
                    && survey.known().leavesAsStored(folder)
                    && contents.copiesOf(folder).isEmpty()) {
                return;
            }
        } catch (FsException _) {
            // Listing it says what is wrong.
        }
        listener.listingChanged(node);
    }

    @Override
    public synchronized void close() {
        closed = true;
        loseAll();
    }
}
