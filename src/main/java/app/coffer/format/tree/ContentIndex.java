package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.os.Stat;
import app.coffer.os.sync.ClientFiles;
import app.coffer.storage.StoredFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What each content folder holds, as far as the shape of the tree goes. It needs no name decrypted, and reads a stored
 * folder again only if its times have moved. One thread uses it at a time.
 *
 * <p>The trash's batches may hold more files than the rest of the vault, and as a rule no folder. So they are passed over
 * until {@link #readBatches} is called.
 */
final class ContentIndex {
    private static final Pattern CONTENT = Pattern.compile("(d/[A-Z2-7]{2})[^/]*(/[A-Z2-7]{30})[^/]*");
    private static final int CONTENT_DEPTH = 2;
    private static final int NODE_DEPTH = 3;

    private final Ciphertext disk;
    private final Folder data = new Folder(Layout.DATA_FOLDER, 0);
    private final TrashBatches batches;
    private Set<String> toPassOver = Set.of();

    /** A readable {@code dir.c9r}, and the content folder to which it leads. */
    record Link(EntryFile entryFile, DirectoryId id, String target) {}

    /** A content folder, together with its conflicted copies. */
    static final class Content {
        final List<String> paths = new ArrayList<>(1);
        final List<Link> links = new ArrayList<>(0);
        boolean holdsEntries;

        /** Whether it may lead to folders that are not among its links. */
        boolean unreadable;

        /** Changes when something that looks like a conflicted copy comes or goes. */
        int copies;

        /** Set if it is large, and lies only where it belongs. */
        @Nullable
        Suspects suspects;
    }

    /** A stored folder at any depth. */
    private static final class Folder {
        final String path;
        final int depth;
        /** Set if this is a content folder. */
        final @Nullable String belongsAt;

        Map<String, Folder> below = Map.of();
        List<Link> links = List.of();
        boolean holdsEntries;
        boolean unreadable;
        boolean passedOver;
        int copies;

        @Nullable
        Suspects suspects;

        /** Null unless the reading is good for as long as the folder has these times. */
        @Nullable
        Stamp stamp;

        Folder(String path, int depth) {
            this.path = path;
            this.depth = depth;
            var parts = depth == CONTENT_DEPTH ? CONTENT.matcher(path) : null;
            belongsAt = parts != null && parts.matches() ? parts.group(1) + parts.group(2) : null;
        }

        boolean leadsOn() {
            return below.values().stream().anyMatch(node -> !node.links.isEmpty());
        }

        /** It counts as holding something, so that it is an orphan, and is read, once its entry has gone. */
        void passOver() {
            passedOver = true;
            holdsEntries = true;
            unreadable = false;
            below = Map.of();
            copies = 0;
            suspects = new Suspects();
        }
    }

    ContentIndex(Ciphertext disk) {
        this.disk = disk;
        batches = new TrashBatches(disk);
    }

    /** Without the remarks of a conflicted copy. */
    static String regularPath(String contentFolder) {
        return CONTENT.matcher(contentFolder).replaceFirst("$1$2");
    }

    /** Whether a stored name could be an entry's, or an entry file's. */
    static boolean isEntry(String stored) {
        var name = ClientFiles.behindPlaceholder(stored);
        return !ClientFiles.isTemporary(name) && !ClientFiles.isLitter(name);
    }

    /**
     * Returns false if nothing can have changed.
     *
     * @param trustTimes false to read everything again
     */
    boolean update(boolean trustTimes) throws FsException {
        toPassOver = batches.contentFolders();
        var stat = disk.root().stat(Layout.DATA_FOLDER);
        if (stat == null) {
            throw ContentFolders.vaultIsGone();
        }
        boolean changed = update(data, stat, trustTimes);
        disk.placeholders().surveyed();
        return changed;
    }

    /** Reads those that have been passed over, and nothing else. Returns whether there were any. */
    boolean readBatches() throws FsException {
        toPassOver = Set.of();
        boolean hasAny = false;
        for (var prefix : data.below.values()) {
            for (var child : prefix.below.entrySet()) {
                if (child.getValue().passedOver) {
                    var stat = disk.stat(new EntryFile(Kind.FILE, prefix.path, child.getKey(), null));
                    hasAny |= update(child.getValue(), stat, true);
                }
            }
        }
        return hasAny;
    }

    private boolean update(Folder folder, @Nullable Stat stat, boolean trustTimes) {
        boolean changed = !trustTimes || folder.stamp == null || !folder.stamp.fits(stat);
        if (changed && stat != null && toPassOver.contains(folder.path) && !folder.leadsOn()) {
            changed = !folder.passedOver;
            folder.stamp = null;
            folder.passOver();
        } else if (changed) {
            folder.stamp = null;
            folder.passedOver = false;
            var stamp = Stamp.ifSettled(stat, disk.clock().instant());
            if (read(folder)) {
                folder.stamp = stamp;
            }
        }
        return folder.below.isEmpty() ? changed : updateBelow(folder, trustTimes) || changed;
    }

    /** It opens the folder only where a peek gives no answer. Its parent has just been seen to hold it as a folder. */
    private boolean updateBelow(Folder folder, boolean trustTimes) {
        boolean changed = false;
        StoredFolder opened = null;
        try {
            for (var child : folder.below.entrySet()) {
                var stat = disk.root().peek(folder.path, child.getKey());
                if (stat == null) {
                    opened = opened != null ? opened : disk.find(folder.path);
                    stat = opened == null ? null : opened.stat(child.getKey());
                }
                changed |= update(child.getValue(), stat, trustTimes);
            }
            return changed;
        } catch (FsException _) {
            folder.unreadable = true;
            folder.stamp = null;
            return true;
        } finally {
            if (opened != null) {
                opened.close();
            }
        }
    }

    /** Returns false if something in it may still change without moving its times. */
    private boolean read(Folder folder) {
        List<StoredFolder.Child> children;
        try {
            children = disk.list(folder.path);
        } catch (FsException e) {
            // It stays as it was last seen: one bad folder must not hold up the others.
            folder.unreadable = true;
            return e.is(Errno.DENIED);
        }
        var below = new HashMap<String, Folder>();
        var links = new ArrayList<Link>();
        boolean complete = true;
        folder.holdsEntries = false;
        folder.unreadable = false;
        folder.copies = 0;
        var suspects = folder.depth == CONTENT_DEPTH && children.size() >= Suspects.LARGE ? new Suspects() : null;
        for (var child : children) {
            var name = child.name();
            boolean looksLikeCopy = folder.depth >= CONTENT_DEPTH && StoredEntries.looksLikeCopy(name);
            if (suspects != null) {
                suspects.consider(child, looksLikeCopy);
            }
            disk.placeholders().note(name);
            if (!isEntry(name)) {
                continue;
            }
            if (child.kind() == Kind.FOLDER && folder.depth < NODE_DEPTH) {
                var known = folder.below.get(name);
                below.put(name, known != null ? known : new Folder(folder.path + "/" + name, folder.depth + 1));
            } else if (folder.depth == CONTENT_DEPTH) {
                folder.holdsEntries |= !StoredEntries.isOwnId(name);
            } else if (folder.depth == NODE_DEPTH && child.kind() != Kind.FOLDER) {
                var kind = EntryFile.kindOfInner(ClientFiles.behindPlaceholder(name));
                folder.holdsEntries |= kind != null;
                complete &= kind != Kind.FOLDER || addLink(folder, name, links);
            }
            if (looksLikeCopy) {
                folder.copies += name.hashCode();
            }
        }
        folder.suspects = suspects;
        folder.below = Map.copyOf(below);
        folder.links = List.copyOf(links);
        return complete;
    }

    private boolean addLink(Folder node, String file, List<Link> links) {
        int slash = node.path.lastIndexOf('/');
        var entryFile = new EntryFile(Kind.FOLDER, node.path.substring(0, slash), node.path.substring(slash + 1), file);
        if (!Bystanders.isVersion(disk, entryFile)) {
            return true;
        }
        try {
            var id = disk.readId(entryFile);
            links.add(new Link(entryFile, id, disk.names().contentFolder(id)));
            return true;
        } catch (FsException e) {
            // An ID that cannot be read opens no folder in the drive either.
            node.unreadable |= !e.is(Errno.DAMAGED) && !e.is(Errno.NOT_FOUND);
            return false;
        }
    }

    /** By where each belongs. */
    Map<String, Content> contents() {
        var contents = new HashMap<String, Content>();
        for (var prefix : data.below.values()) {
            for (var folder : prefix.below.values()) {
                if (folder.belongsAt != null) {
                    add(folder, contents.computeIfAbsent(folder.belongsAt, _ -> new Content()));
                }
            }
        }
        return contents;
    }

    private static void add(Folder folder, Content content) {
        if (folder.depth == CONTENT_DEPTH) {
            content.paths.add(folder.path);
            Collections.sort(content.paths);
            content.suspects =
                    content.paths.size() == 1 && folder.path.equals(folder.belongsAt) ? folder.suspects : null;
        }
        content.links.addAll(folder.links);
        content.holdsEntries |= folder.holdsEntries;
        content.unreadable |= folder.unreadable;
        content.copies += folder.copies;
        folder.below.values().forEach(node -> add(node, content));
    }
}
