package dev.cistern.testkit;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * S3 traffic as counted by the MinIO server. It counts a request just after answering it.
 *
 * @param requestsByApi by names such as PutObject, GetObject, ListObjectsV2, DeleteMultipleObjects
 * @param bytesSent from the server to its clients
 */
public record MinioTraffic(Map<String, Long> requestsByApi, long bytesSent, long bytesReceived) {
  private static final Pattern SAMPLE =
      Pattern.compile("(?m)^minio_api_requests_(\\w+)\\{(.*type=\"s3\".*)} (\\S+)$");
  private static final Pattern API = Pattern.compile("\\bname=\"(\\w+)\"");

  static MinioTraffic parse(String prometheusText) {
    Map<String, Long> requests = new TreeMap<>();
    long sent = 0;
    long received = 0;
    Matcher sample = SAMPLE.matcher(prometheusText);
    while (sample.find()) {
      long value = (long) Double.parseDouble(sample.group(3));
      Matcher api = API.matcher(sample.group(2));
      if (sample.group(1).equals("total") && api.find()) {
        requests.merge(api.group(1), value, Long::sum);
      } else if (sample.group(1).equals("traffic_sent_bytes")) {
        sent += value;
      } else if (sample.group(1).equals("traffic_received_bytes")) {
        received += value;
      }
    }
    return new MinioTraffic(requests, sent, received);
  }

  public long requests(String api) {
    return requestsByApi.getOrDefault(api, 0L);
  }

  public long puts() {
    return requests("PutObject");
  }

  public long gets() {
    return requests("GetObject");
  }

  /** The traffic between an earlier reading and this one. */
  public MinioTraffic since(MinioTraffic earlier) {
    Map<String, Long> requests = new TreeMap<>(requestsByApi);
    requests.replaceAll((api, count) -> count - earlier.requests(api));
    return new MinioTraffic(
        requests, bytesSent - earlier.bytesSent, bytesReceived - earlier.bytesReceived);
  }
}
