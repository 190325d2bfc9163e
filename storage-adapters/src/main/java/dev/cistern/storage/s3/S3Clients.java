package dev.cistern.storage.s3;

import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the SDK's client. Its retry strategy is the only place that backs off and tries again. */
final class S3Clients {
  private static final int MAX_CONNECTIONS = 128;
  private static final int MAX_TRIES = 10;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TRY_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration CALL_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(10);
  private static final long SLOWEST_BYTES_PER_SECOND = 512 << 10;

  private S3Clients() {}

  static AwsCredentialsProvider credentials(S3Config config) {
    return config
        .keys()
        .<AwsCredentialsProvider>map(
            keys ->
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(keys.access(), keys.secret())))
        .orElseGet(() -> DefaultCredentialsProvider.builder().build());
  }

  static S3Client create(S3Config config, Region region, AwsCredentialsProvider credentials) {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region)
            .credentialsProvider(credentials)
            .forcePathStyle(config.pathStyle())
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .connectionAcquisitionTimeout(TRY_TIMEOUT)
                    .socketTimeout(TRY_TIMEOUT))
            // Many compatible services refuse the newer checksums, and want MD5 on deletes.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .addPlugin(LegacyMd5Plugin.create())
            .putAuthScheme(new UnsignedUploads())
            .overrideConfiguration(
                client ->
                    client
                        .retryStrategy(retries(MAX_TRIES))
                        .apiCallAttemptTimeout(TRY_TIMEOUT)
                        .apiCallTimeout(CALL_TIMEOUT));
    config.endpoint().ifPresent(builder::endpointOverride);
    return builder.build();
  }

  /** Timeouts that leave room to move so many bytes. */
  static AwsRequestOverrideConfiguration moving(long bytes) {
    Duration transfer = Duration.ofSeconds(bytes / SLOWEST_BYTES_PER_SECOND);
    return AwsRequestOverrideConfiguration.builder()
        .apiCallAttemptTimeout(TRY_TIMEOUT.plus(transfer))
        .apiCallTimeout(CALL_TIMEOUT.plus(transfer))
        .build();
  }

  /** For a request that somebody is waiting on at start-up. */
  static AwsRequestOverrideConfiguration impatient() {
    return AwsRequestOverrideConfiguration.builder()
        .apiCallTimeout(CHECK_TIMEOUT)
        .addPlugin(
            request ->
                request.overrideConfiguration(
                    request.overrideConfiguration().toBuilder().retryStrategy(retries(3)).build()))
        .build();
  }

  private static RetryStrategy retries(int tries) {
    return AwsRetryStrategy.standardRetryStrategy().toBuilder()
        .maxAttempts(tries)
        // The breaker would stop all retries just when S3 throttles everybody.
        .circuitBreakerEnabled(false)
        .backoffStrategy(
            BackoffStrategy.exponentialDelayHalfJitter(
                Duration.ofMillis(50), Duration.ofSeconds(2)))
        .throttlingBackoffStrategy(
            BackoffStrategy.exponentialDelayHalfJitter(
                Duration.ofMillis(500), Duration.ofSeconds(20)))
        .build();
  }
}
