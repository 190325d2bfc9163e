package dev.cistern.storage.s3;

import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.storage.CheckedStore;
import dev.cistern.storage.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/** One PUT for each object, so a failed or crashed writer leaves nothing to clean up. */
final class S3Store implements Store {
  private static final int MAX_KEYS_PER_DELETE = 1000;
  private static final int MAX_RESUMES = 16;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final int NOT_IMPLEMENTED = 501;

  private final S3Config config;
  private final S3Errors errors;
  private final AwsCredentialsProvider credentials;
  private final S3Client client;

  private S3Store(S3Config config, S3Errors errors, Region region) {
    this.config = config;
    this.errors = errors;
    this.credentials = S3Clients.credentials(config);
    this.client = S3Clients.create(config, region, credentials);
  }

  static Store open(S3Config config, Settings settings) {
    S3Errors errors = new S3Errors(config, settings);
    Region region;
    try {
      region =
          config
              .region()
              .map(Region::of)
              .orElseGet(() -> new DefaultAwsRegionProviderChain().getRegion());
    } catch (SdkException e) {
      throw errors.noRegion(e);
    }
    return new CheckedStore(new S3Store(config, errors, region));
  }

  @Override
  public void put(String key, Content content) throws IOException {
    PutObjectRequest.Builder request =
        PutObjectRequest.builder()
            .bucket(config.bucket())
            .key(config.prefix() + key)
            .overrideConfiguration(S3Clients.moving(content.length()));
    switch (config.encryption()) {
      case BUCKET_DEFAULT -> {}
      case SSE_S3 -> request.serverSideEncryption(ServerSideEncryption.AES256);
      case SSE_KMS -> request.serverSideEncryption(ServerSideEncryption.AWS_KMS);
    }
    config.kmsKey().ifPresent(request::ssekmsKeyId);
    try (Upload upload = new Upload(content)) {
      client.putObject(request.build(), upload.body());
    } catch (SdkException e) {
      throw errors.failed("write " + key, e);
    }
  }

  @Override
  public void read(String key, long offset, ByteBuffer into) throws IOException {
    long end = offset + into.remaining();
    try {
      for (int resumes = 0; into.hasRemaining(); resumes++) {
        if (resumes > MAX_RESUMES) {
          throw new IOException("The download of " + key + " keeps breaking: " + config.location());
        }
        long from = end - into.remaining();
        GetObjectRequest request =
            GetObjectRequest.builder()
                .bucket(config.bucket())
                .key(config.prefix() + key)
                .range("bytes=" + from + "-" + (end - 1))
                .overrideConfiguration(S3Clients.moving(into.remaining()))
                .build();
        int start = into.position();
        client.getObject(
            request, (response, body) -> receive(from, response, body, into.position(start)));
      }
    } catch (NoSuchKeyException e) {
      throw new NoSuchObjectException(key);
    } catch (SdkException e) {
      throw hasStatus(e, RANGE_NOT_SATISFIABLE)
          ? config.location().endsEarly(key)
          : errors.failed("read " + key, e);
    }
  }

  @Override
  public List<StoredObject> list(String prefix) throws IOException {
    List<StoredObject> objects = new ArrayList<>();
    try {
      forEachPage(prefix, page -> page.forEach(object -> objects.add(describe(object))));
    } catch (SdkException e) {
      throw errors.failed("list '" + prefix + "'", e);
    }
    return objects;
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    try {
      deleteAll(keys.stream().map(key -> config.prefix() + key).toList());
    } catch (SdkException e) {
      throw errors.failed("delete objects", e);
    }
  }

  @Override
  public void deletePrefix(String prefix) throws IOException {
    try {
      forEachPage(prefix, page -> deleteAll(page.stream().map(S3Object::key).toList()));
    } catch (SdkException e) {
      throw errors.failed("delete " + prefix, e);
    }
  }

  @Override
  public void check() throws IOException {
    try {
      credentials.resolveCredentials();
    } catch (SdkException e) {
      throw errors.noCredentials(e);
    }
    try {
      // Unlike HEAD, a list says why it was refused.
      page(listing("").maxKeys(1).overrideConfiguration(S3Clients.impatient()).build());
    } catch (SdkException e) {
      errors.blameSetting(e);
      throw errors.failed("list objects", e);
    }
  }

  @Override
  public void close() {
    client.close();
  }

  /**
   * Takes what arrives of a range, and returns the buffer. If that is only a part, the caller asks
   * for the rest; if it is nothing, the SDK backs off and repeats the request.
   */
  private static ByteBuffer receive(
      long from, GetObjectResponse response, AbortableInputStream body, ByteBuffer into)
      throws IOException {
    String range = response.contentRange();
    if (range == null ? from > 0 : !range.startsWith("bytes " + from + "-")) {
      body.abort();
      throw SdkException.create("asked for bytes from " + from + " but got " + range, null);
    }
    int start = into.position();
    try {
      Streams.fill(into, body);
    } catch (IOException e) {
      body.abort();
      if (into.position() == start) {
        throw RetryableException.create("the download broke: " + e, e);
      }
    }
    if (range == null) {
      // The whole object is coming, and closing the stream would wait for it.
      body.abort();
    }
    return into;
  }

  private void forEachPage(String prefix, Consumer<List<S3Object>> action) {
    ListObjectsV2Request.Builder request = listing(prefix);
    while (true) {
      ListObjectsV2Response page = page(request.build());
      action.accept(page.contents());
      if (!page.isTruncated()) {
        return;
      }
      // The SDK's paginator would take this for the end of the list.
      if (page.nextContinuationToken() == null || page.nextContinuationToken().isEmpty()) {
        throw SdkException.create("the list was cut short without a continuation token", null);
      }
      request.continuationToken(page.nextContinuationToken());
    }
  }

  private ListObjectsV2Response page(ListObjectsV2Request request) {
    ListObjectsV2Response page = client.listObjectsV2(request);
    // The SDK reads any web page as a list of nothing.
    if (page.isTruncated() == null) {
      throw S3Errors.notS3();
    }
    return page;
  }

  private ListObjectsV2Request.Builder listing(String prefix) {
    return ListObjectsV2Request.builder().bucket(config.bucket()).prefix(config.prefix() + prefix);
  }

  private StoredObject describe(S3Object object) {
    return new StoredObject(
        object.key().substring(config.prefix().length()), object.size(), object.lastModified());
  }

  private void deleteAll(List<String> names) {
    for (int from = 0; from < names.size(); from += MAX_KEYS_PER_DELETE) {
      int to = Math.min(names.size(), from + MAX_KEYS_PER_DELETE);
      // Alone, a key's failure is the request's failure, which the SDK retries or reports.
      for (String name : deleteTogether(names.subList(from, to))) {
        client.deleteObject(request -> request.bucket(config.bucket()).key(name));
      }
    }
  }

  /** Returns the names that may still exist. */
  private List<String> deleteTogether(List<String> names) {
    List<ObjectIdentifier> objects =
        names.stream().map(name -> ObjectIdentifier.builder().key(name).build()).toList();
    DeleteObjectsRequest request =
        DeleteObjectsRequest.builder()
            .bucket(config.bucket())
            .delete(delete -> delete.objects(objects).quiet(true))
            .build();
    try {
      return client.deleteObjects(request).errors().stream().map(S3Error::key).toList();
    } catch (S3Exception e) {
      if (hasStatus(e, NOT_IMPLEMENTED)) {
        return names;
      }
      throw e;
    }
  }

  private static boolean hasStatus(SdkException e, int status) {
    return e instanceof S3Exception answer && answer.statusCode() == status;
  }
}
