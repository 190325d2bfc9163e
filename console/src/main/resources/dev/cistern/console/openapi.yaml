openapi: 3.0.3
info:
  title: Cistern
  version: "1"
  description: >
    Any coordinator answers, by asking the leader. GET takes any token from `cistern token`; the
    other methods take one from `cistern token --admin`.
servers:
  - url: /api/v1
security:
  - token: []
paths:
  /cluster:
    get:
      summary: The cluster at a glance, and what losing a worker now could cost
      responses:
        "200": {description: The cluster, content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
        default: {$ref: "#/components/responses/Error"}
  /leader:
    get:
      summary: The leading coordinator
      responses:
        "200": {description: The leader, content: {application/json: {schema: {$ref: "#/components/schemas/Leader"}}}}
        default: {$ref: "#/components/responses/Error"}
  /history:
    get:
      summary: Throughput and backlog every 5 s of the last hour, since this coordinator started
      responses:
        "200": {description: Oldest first, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers:
    parameters:
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: The workers and their disks
      responses:
        "200": {description: By address, content: {application/json: {schema: {$ref: "#/components/schemas/Workers"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers/{address}:
    parameters:
      - {$ref: "#/components/parameters/address"}
    get:
      summary: One worker and its disks
      responses:
        "200": {description: The worker, content: {application/json: {schema: {$ref: "#/components/schemas/Worker"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers/{address}/drain:
    parameters:
      - {$ref: "#/components/parameters/address"}
    post:
      summary: Gives the worker no new slots, closes those it has, and offloads everything
      responses:
        "200": {description: After the change, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers/{address}/exclude:
    parameters:
      - {$ref: "#/components/parameters/address"}
    post:
      summary: Gives the worker no new slots
      responses:
        "200": {description: After the change, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers/{address}/include:
    parameters:
      - {$ref: "#/components/parameters/address"}
    post:
      summary: Undoes a drain or an exclusion
      responses:
        "200": {description: After the change, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /workers/{address}/tags/{tag}:
    parameters:
      - {$ref: "#/components/parameters/address"}
      - {$ref: "#/components/parameters/tag"}
    put:
      summary: Adds a tag
      responses:
        "200": {description: After the change, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Removes a tag that was added at run time
      responses:
        "200": {description: After the change, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /applications:
    parameters:
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: The running applications
      responses:
        "200": {description: By name, content: {application/json: {schema: {$ref: "#/components/schemas/Applications"}}}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{id}:
    parameters:
      - {$ref: "#/components/parameters/id"}
    get:
      summary: One running application
      responses:
        "200": {description: The application, content: {application/json: {schema: {$ref: "#/components/schemas/Application"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Ends the application and deletes its shuffles
      responses:
        "204": {description: Released}
        default: {$ref: "#/components/responses/Error"}
  /applications/{id}/shuffles:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: One application's shuffles
      responses:
        "200": {description: Largest first, content: {application/json: {schema: {$ref: "#/components/schemas/Shuffles"}}}}
        default: {$ref: "#/components/responses/Error"}
  /shuffles:
    parameters:
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: The shuffles, summed over the workers that answer
      responses:
        "200": {description: Largest first, content: {application/json: {schema: {$ref: "#/components/schemas/Shuffles"}}}}
        default: {$ref: "#/components/responses/Error"}
  /tenants:
    parameters:
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: The tenants and what they use
      responses:
        "200": {description: By name, content: {application/json: {schema: {$ref: "#/components/schemas/Tenants"}}}}
        default: {$ref: "#/components/responses/Error"}
  /tags:
    parameters:
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: Each tag and its workers
      responses:
        "200": {description: By tag, content: {application/json: {schema: {$ref: "#/components/schemas/Tags"}}}}
        default: {$ref: "#/components/responses/Error"}
  /settings:
    parameters:
      - {$ref: "#/components/parameters/tenant"}
      - {$ref: "#/components/parameters/user"}
      - {$ref: "#/components/parameters/offset"}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: The dynamic settings as they apply to the cluster, a tenant or a user
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
        default: {$ref: "#/components/responses/Error"}
  /settings/{key}:
    parameters:
      - {$ref: "#/components/parameters/key"}
      - {$ref: "#/components/parameters/tenant"}
      - {$ref: "#/components/parameters/user"}
    put:
      summary: Sets a dynamic setting
      requestBody: {required: true, content: {text/plain: {schema: {type: string, example: 500GiB}}}}
      responses:
        "204": {description: Set}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Unsets a dynamic setting
      responses:
        "204": {description: Unset}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: YAML, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Error:
      description: 400 invalid, 401 no valid token, 403 a read-only token, 404 unknown, 503 no leader
      content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
  parameters:
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    tenant: {name: tenant, in: query, schema: {type: string}}
    user: {name: user, in: query, description: Needs a tenant, schema: {type: string}}
    address: {name: address, in: path, required: true, schema: {type: string, example: "worker-a:9471"}}
    id: {name: id, in: path, required: true, schema: {type: string, pattern: "^[0-9a-f]{32}$"}}
    tag: {name: tag, in: path, required: true, schema: {type: string, example: env=production}}
    key: {name: key, in: path, required: true, schema: {type: string}}
  schemas:
    Cluster:
      type: object
      properties:
        leader: {type: string}
        epoch: {type: integer, format: int64}
        store: {type: string, description: Empty while no worker is alive}
        workers: {type: integer, format: int64}
        readyWorkers: {type: integer, format: int64}
        applications: {type: integer, format: int64}
        slots: {type: integer, format: int64}
        memoryBytes: {type: integer, format: int64}
        diskBytes: {type: integer, format: int64}
        unoffloadedBytes: {type: integer, format: int64}
        risk: {type: string, enum: [none, some, unknown], description: What losing a worker could cost}
        verdict: {type: string, description: The risk as a sentence}
    Leader:
      type: object
      properties:
        address: {type: string}
        epoch: {type: integer, format: int64}
    History:
      type: object
      properties:
        samples: {type: array, items: {$ref: "#/components/schemas/Sample"}}
    Sample:
      type: object
      properties:
        time: {type: string, format: date-time}
        pushedBytesPerSecond: {type: integer, format: int64}
        servedBytesPerSecond: {type: integer, format: int64}
        offloadedBytesPerSecond: {type: integer, format: int64}
        unoffloadedBytes: {type: integer, format: int64}
    State:
      type: string
      enum: [ready, full, excluded, draining, drained, leaving, silent, absent]
    Standing:
      type: object
      properties:
        address: {type: string}
        state: {$ref: "#/components/schemas/State"}
        tags: {type: array, items: {type: string}}
    Worker:
      type: object
      properties:
        address: {type: string}
        state: {$ref: "#/components/schemas/State"}
        zone: {type: string}
        tags: {type: array, items: {type: string}}
        slots: {type: integer, format: int64}
        freeSlots: {type: integer, format: int64}
        memoryBytes: {type: integer, format: int64}
        diskBytes: {type: integer, format: int64}
        usableBytes: {type: integer, format: int64, description: Includes evictable cache}
        unoffloadedBytes: {type: integer, format: int64}
        unoffloadedSeconds: {type: integer, format: int64, description: The age of the oldest unoffloaded bytes}
        pushedBytes: {type: integer, format: int64, description: Since the worker started}
        offloadedBytes: {type: integer, format: int64, description: Since the worker started}
        servedBytes: {type: integer, format: int64, description: Since the worker started}
        fetchedFromStoreBytes: {type: integer, format: int64, description: Since the worker started}
        disks: {type: array, items: {$ref: "#/components/schemas/Disk"}}
    Disk:
      type: object
      properties:
        path: {type: string}
        state: {type: string, enum: [healthy, full, failed]}
        cachedBytes: {type: integer, format: int64}
        usableBytes: {type: integer, format: int64}
    Application:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        tenant: {type: string}
        user: {type: string}
        tags: {type: string, description: What its workers must match}
        openShuffles: {type: integer, format: int64}
        cachedBytes: {type: integer, format: int64}
        storedBytes: {type: integer, format: int64}
    Shuffle:
      type: object
      properties:
        application: {type: string}
        applicationName: {type: string}
        shuffle: {type: integer, format: int64}
        incarnation: {type: integer, format: int64}
        slots: {type: integer, format: int64}
        bytes: {type: integer, format: int64}
        memoryBytes: {type: integer, format: int64}
        diskBytes: {type: integer, format: int64}
        storedBytes: {type: integer, format: int64}
        partitions: {type: integer, format: int64}
        largestPartition: {type: integer, nullable: true, description: Null until a segment is sealed}
        largestPartitionBytes: {type: integer, format: int64}
        skew: {type: number, description: The largest partition's size over the mean}
        storeWrites: {type: integer, format: int64}
        storeReads: {type: integer, format: int64}
    Tenant:
      type: object
      properties:
        name: {type: string}
        applications: {type: integer, format: int64}
        openShuffles: {type: integer, format: int64}
        cachedBytes: {type: integer, format: int64}
        storedBytes: {type: integer, format: int64}
    Tag:
      type: object
      properties:
        tag: {type: string}
        workers: {type: array, items: {type: string}}
    Setting:
      type: object
      properties:
        key: {type: string}
        value: {type: string, description: Empty if it is not set}
        level: {type: string, enum: [DEFAULT, STATIC, SYSTEM, TENANT, TENANT_USER]}
    Workers:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
    Applications:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Application"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
    Shuffles:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Shuffle"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
    Tenants:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Tenant"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
    Tags:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Tag"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
    Settings:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Setting"}}
        offset: {type: integer, format: int64}
        total: {type: integer, format: int64}
