package app.coffer.os.sync;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** Files that sync clients and file managers put among the ciphertext. */
public final class ClientFiles {
    private static final Set<String> LITTER = Set.of(
            ".ds_store",
            ".localized",
            "icon\r",
            "desktop.ini",
            "thumbs.db",
            "ehthumbs.db",
            "ehthumbs_vista.db",
            ".directory",
            ".nomedia",
            ".gitkeep",
            ".dropbox",
            ".dropbox.attr");

    /** Where Synology, QNAP, Western Digital and Netatalk keep thumbnails and attributes of the files beside them. */
    private static final Set<String> LITTER_FOLDERS =
            Set.of("@eadir", ".@__thumb", ".@__desc", ".wdmc", ".appledouble");

    private static final Pattern OTHER_LITTER = Pattern.compile(
            String.join(
                    "|",
                    ".*\\.c9u(\\W.*)?", // Cryptomator marks a file that is in use
                    ".*@Syno(EAStream|Resource)",
                    // Windows' alternate streams become files on WSL. Browsers and virus scanners add them.
                    ".*(\\.c9[rs]|\\.cryptomator|\\.bkup|Thumbs\\.db)[:\\uF03A].*",
                    ".*[:\\uF03A](Zone\\.Identifier|com\\.dropbox\\.attr\\w*)(:\\$DATA)?",
                    // What NFS, FUSE and SMB call a deleted file that is still open.
                    "\\.nfs\\p{XDigit}{8,}|\\.fuse_hidden\\p{XDigit}+|\\.smbdelete\\w+"),
            Pattern.CASE_INSENSITIVE);

    private static final Pattern TRANSFER = Pattern.compile(
            ".*\\.(part|partial|filepart|crdownload|download|sbak|tmp|temp|ffs_tmp|!sync|sync(part|temp|old))",
            Pattern.CASE_INSENSITIVE);

    /** Dropbox leaves names alone that start so, and OneDrive and Box those that end in {@code .tmp}. */
    private static final String OWN_PREFIX = ".~coffer-";

    private static final Pattern HOUSEKEEPING = Pattern.compile(
            String.join(
                    "|",
                    "\\.st(folder.*|versions|ignore)|\\.syncthing\\..*|~syncthing~.*",
                    "\\.dropbox\\.(cache|device)|\\.tmp\\.drive(up|down)load|\\.(sync|debris|megaignore)",
                    "\\.(sync_\\p{XDigit}+|csync_journal)\\.db.*|\\.(own|next)cloudsync\\.log.*", // Nextcloud
                    "\\.849C9593-D756-4E56-8D6E-42412F2A707B", // OneDrive
                    "\\.git(attributes|ignore)?",
                    "#recycle|#snapshot|\\.SynologyWorkingDirectory|\\.snapshots?|\\.zfs",
                    "lost\\+found|\\.Trash(es|-\\d+)?",
                    "@Recycle|@Recently-Snapshot|\\.Apple(DB|Desktop)|Network Trash Folder",
                    "System Volume Information|\\$RECYCLE\\.BIN|RECYCLER|FOUND\\.\\d{3}|LOST\\.DIR",
                    "\\.(Spotlight-V100|DocumentRevisions-V100|fseventsd|TemporaryItems|apdisk)",
                    "\\.(VolumeIcon\\.icns|metadata_never_index)"),
            Pattern.CASE_INSENSITIVE);

    private ClientFiles() {}

    /** What a client or a system keeps in a folder or at the top of a disk, and no person has saved there. */
    public static boolean isHousekeeping(String name) {
        return !isUsual(name) && (isLitter(name) || HOUSEKEEPING.matcher(name).matches());
    }

    /** Holds nobody's data, so it goes with its folder. What Coffer left in a crash counts too. */
    public static boolean isLitter(String name) {
        return !isUsual(name)
                && (name.startsWith("._")
                        || isLitterFolder(name)
                        || LITTER.contains(name.toLowerCase(Locale.ROOT))
                        || OTHER_LITTER.matcher(name).matches());
    }

    /** Whether a folder of this name is litter with all that it holds. */
    public static boolean isLitterFolder(String name) {
        return name.startsWith(OWN_PREFIX) || LITTER_FOLDERS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A transfer in progress, or a client's own folder: not shown, but not ours to delete. */
    public static boolean isTemporary(String name) {
        return !isUsual(name)
                && (name.startsWith(".")
                        || name.startsWith("~")
                        || name.endsWith("~")
                        || isLitterFolder(name)
                        || TRANSFER.matcher(name).matches());
    }

    /** Nearly every name in a vault, told quickly. */
    public static boolean isUsual(String name) {
        return (name.endsWith(".c9r") || name.endsWith(".c9s"))
                ? name.charAt(0) != '.' && name.charAt(0) != '~'
                : isStepToContents(name);
    }

    /** One of the two in {@code d/AB/CDEF...}. */
    private static boolean isStepToContents(String name) {
        boolean is = name.length() == 2 || name.length() == 30;
        for (int i = 0; is && i < name.length(); i++) {
            char c = name.charAt(i);
            is = (c >= 'A' && c <= 'Z') || (c >= '2' && c <= '7');
        }
        return is;
    }

    /** The file that a placeholder stands for, or the name itself if it is none. */
    public static String behindPlaceholder(String name) {
        var form = isUsual(name) ? null : Placeholder.formOf(name);
        return form == null ? name : form.behind(name);
    }

    /** Whether {@link #newTemporaryName} made it with this tag. */
    public static boolean isOwnTemporary(String name, int tag) {
        return name.startsWith(OWN_PREFIX + HexFormat.of().toHexDigits(tag));
    }

    /** A name for ciphertext that is not in its place yet. Cryptomator would adopt one that ends like an entry. */
    public static String newTemporaryName(int tag, RandomGenerator random) {
        return temporaryName(tag, random.nextLong());
    }

    public static String temporaryName(int tag, long number) {
        return OWN_PREFIX + HexFormat.of().toHexDigits(tag) + HexFormat.of().toHexDigits(number) + ".tmp";
    }
}
