package dev.cistern.storage.hdfs;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.StoredObject;
import dev.cistern.storage.Folders;
import dev.cistern.storage.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/** Folders on HDFS, where the NameNode makes each create, rename and delete atomic. */
final class HdfsFolders implements Folders {
  private final HdfsConfig config;
  private final UserGroupInformation user;
  private final FileSystem client;
  private final Path root;

  private HdfsFolders(HdfsConfig config, UserGroupInformation user, FileSystem client) {
    this.config = config;
    this.user = user;
    this.client = client;
    this.root = new Path(null, null, config.location().uri().getPath());
  }

  static Folders open(HdfsConfig config) throws IOException {
    Configuration hadoop = HadoopClients.configure(config);
    UserGroupInformation user = HadoopClients.logIn(config, hadoop);
    return new HdfsFolders(config, user, HadoopClients.connect(config, hadoop, user));
  }

  @Override
  public boolean rootExists() throws IOException {
    try {
      return hdfs().getFileStatus(root).isDirectory();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  @Override
  public void createRoot() throws IOException {
    try {
      if (!rootExists()) {
        hdfs().mkdirs(root);
      }
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException | ParentNotDirectoryException e) {
      throw new FileAlreadyExistsException(root.toString());
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void checkWritable() throws IOException {
    try {
      hdfs().access(root, FsAction.ALL);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void write(String file, Content content) throws IOException {
    try (OutputStream out = hdfs().create(resolve(file), /* overwrite= */ false)) {
      Streams.copy(content, out);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    // Replacing the target would take the blocks away from under its readers.
    if (!hdfs().rename(resolve(from), resolve(to))) {
      FileStatus target = hdfs().getFileStatus(resolve(to));
      if (!target.isFile() || target.getLen() != hdfs().getFileStatus(resolve(from)).getLen()) {
        throw new IOException(to + " exists in " + config.location() + " with other bytes");
      }
      deleteFile(from);
    }
  }

  @Override
  public void read(String file, long offset, ByteBuffer into) throws IOException {
    try (FSDataInputStream in = openFile(file)) {
      // Unlike a sequential read, this makes the DataNode send no more than the range.
      Streams.fill(into, offset, into.remaining(), in::read);
    }
  }

  @Override
  public void list(String folder, Consumer<StoredObject> files) throws IOException {
    FileStatus[] entries;
    try {
      entries = hdfs().listStatus(resolve(folder));
    } catch (FileNotFoundException e) {
      return;
    }
    for (FileStatus entry : entries) {
      String path = folder + entry.getPath().getName();
      if (entry.isDirectory()) {
        list(path + "/", files);
      } else if (entry.getPath().depth() > resolve(folder).depth()) {
        // Otherwise the folder is a file, which lists as itself.
        Instant modified = Instant.ofEpochMilli(entry.getModificationTime());
        files.accept(new StoredObject(path, entry.getLen(), modified));
      }
    }
  }

  @Override
  public void deleteFile(String file) throws IOException {
    hdfs().delete(resolve(file), /* recursive= */ false);
  }

  @Override
  public void deleteTree(String folder) throws IOException {
    try {
      if (hdfs().getFileStatus(resolve(folder)).isDirectory()) {
        hdfs().delete(resolve(folder), /* recursive= */ true);
      }
    } catch (FileNotFoundException e) {
      // Nothing to delete.
    }
  }

  @Override
  public boolean deleteIfEmpty(String folder) throws IOException {
    try {
      // Looking first keeps a refused delete out of the NameNode's log.
      if (hdfs().listStatusIterator(resolve(folder)).hasNext()) {
        return false;
      }
      hdfs().delete(resolve(folder), /* recursive= */ false);
      return true;
    } catch (FileNotFoundException e) {
      return true;
    } catch (PathIsNotEmptyDirectoryException e) {
      return false;
    } catch (RemoteException e) {
      if (e.unwrapRemoteException() instanceof PathIsNotEmptyDirectoryException) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  /** The client, with a ticket that is not about to expire. */
  private FileSystem hdfs() throws IOException {
    if (config.login().isPresent()) {
      user.checkTGTAndReloginFromKeytab();
    }
    return client;
  }

  private FSDataInputStream openFile(String file) throws IOException {
    try {
      return hdfs().open(resolve(file));
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(file);
    }
  }

  private Path resolve(String path) {
    return path.isEmpty() ? root : new Path(root, new Path(null, null, path));
  }

  private IOException explain(IOException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AccessControlException) {
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        if (config.login().isEmpty() && reason.contains("KERBEROS")) {
          reason += "; log in with kinit, or set " + config.loginSettings();
        }
        IOException denied = new AccessDeniedException(null, null, reason);
        denied.initCause(failure);
        return denied;
      }
    }
    return new IOException("Cannot reach " + config.location() + ": " + failure, failure);
  }
}
