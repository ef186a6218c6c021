{{- $access := .Values.access }}
{{- $etcd := .Values.etcd }}
{{- $keys := required "set access.keysSecretName: a shard lets in nobody without keys" $access.keysSecretName }}
{{- if not (or $access.tlsSecretName $access.tlsEndsAtProxy) }}
  {{- fail "set access.tlsSecretName, or access.tlsEndsAtProxy if something else adds TLS" }}
{{- end }}
{{- if and .Values.zones (not (and $etcd.endpoints $etcd.secretName)) }}
  {{- fail "zones need etcd.endpoints and etcd.secretName, to share a clock" }}
{{- end }}
{{- range include "belfry.shards" . | fromJsonArray }}
---
# One for each shard, so that a zone keeps its volume when others are added or removed.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .name }}
  labels: {{- include "belfry.shardLabels" (list $ .) | nindent 4 }}
spec:
  replicas: 1
  # Otherwise a pod that never becomes ready would block an upgrade for ever.
  podManagementPolicy: Parallel
  serviceName: {{ .name }}
  selector:
    matchLabels: {{- include "belfry.shardLabels" (list $ .) | nindent 6 }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOncePod]
        {{- with $.Values.storage.className }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests:
            storage: {{ .storageSize | default $.Values.storage.size }}
  template:
    metadata:
      labels: {{- include "belfry.shardLabels" (list $ .) | nindent 8 }}
      {{- $scraped := dict "prometheus.io/scrape" "true" "prometheus.io/port" "7422" }}
      annotations: {{ mergeOverwrite $scraped $.Values.podAnnotations | toJson }}
    spec:
      automountServiceAccountToken: false
      # A Service named belfry would otherwise inject BELFRY_* variables, which the shard reads.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds $.Values.saveSeconds }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      affinity: {{ toJson $.Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shard
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          resources: {{ .resources | default $.Values.resources | toJson }}
          ports:
            - {name: grpc, containerPort: 7420}
            - {name: http, containerPort: 7421}
            - {name: metrics, containerPort: 7422}
          # The metrics port answers while the world loads, so the probes need no initial delay.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            failureThreshold: 1
          {{- if has .name $.Values.maintenance }}
          command: [sh, -c, "trap exit TERM; sleep infinity & wait"]
          {{- else }}
          # An overloaded shard may fail the probe and recover.
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 10
            failureThreshold: 6
          {{- end }}
          env:
            - {name: BELFRY_WORLD, value: {{ $.Values.world.path | quote }}}
            - {name: BELFRY_LOG_FORMAT, value: json}
            - {name: BELFRY_DRAIN_SECONDS, value: {{ $.Values.drainSeconds | quote }}}
            - {name: BELFRY_MAKE_SECRETS, value: "false"}
            - {name: BELFRY_KEYS, value: /secrets/keys}
            - {name: BELFRY_AUDIENCE, value: {{ $access.audience | quote }}}
            - {name: BELFRY_TLS_CERT, value: "{{ if $access.tlsSecretName }}/secrets/tls/tls.crt{{ end }}"}
            - {name: BELFRY_TLS_KEY, value: "{{ if $access.tlsSecretName }}/secrets/tls/tls.key{{ end }}"}
            - {name: BELFRY_TLS_ENDS_AT_PROXY, value: "{{ $access.tlsEndsAtProxy }}"}
            - {name: BELFRY_CA, value: ""}
            - name: BELFRY_ALLOW_HOST
              value: {{ concat (list .name .service .host) $access.allowHosts | uniq | join "," | quote }}
            - {name: BELFRY_ALLOW_ORIGIN, value: {{ join "," $access.allowOrigins | quote }}}
            {{- if .zone }}
            - {name: BELFRY_ZONE, value: {{ .zone | quote }}}
            - {name: BELFRY_ADVERTISE, value: {{ .address | quote }}}
            - {name: BELFRY_ADVERTISE_HTTP, value: {{ .url | quote }}}
            - {name: BELFRY_ETCD, value: {{ join "," $etcd.endpoints | quote }}}
            - {name: BELFRY_ETCD_PREFIX, value: {{ $etcd.prefix | quote }}}
            - {name: BELFRY_ETCD_CA, value: /secrets/etcd/ca.crt}
            - {name: BELFRY_ETCD_CERT, value: /secrets/etcd/tls.crt}
            - {name: BELFRY_ETCD_KEY, value: /secrets/etcd/tls.key}
            {{- end }}
            {{- with $.Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: keys, mountPath: /secrets/keys, readOnly: true}
            {{- if $access.tlsSecretName }}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            {{- end }}
            {{- if .zone }}
            - {name: etcd, mountPath: /secrets/etcd, readOnly: true}
            {{- end }}
            {{- if $.Values.world.volume }}
            - {name: world, mountPath: {{ $.Values.world.path | quote }}, readOnly: true}
            {{- end }}
      volumes:
        - {name: keys, secret: {secretName: {{ $keys | quote }}, defaultMode: 0440}}
        {{- with $access.tlsSecretName }}
        - {name: tls, secret: {secretName: {{ . | quote }}, defaultMode: 0440}}
        {{- end }}
        {{- if .zone }}
        - {name: etcd, secret: {secretName: {{ $etcd.secretName | quote }}, defaultMode: 0440}}
        {{- end }}
        {{- with $.Values.world.volume }}
        - {{ merge (dict "name" "world") . | toJson }}
        {{- end }}
{{- end }}
