{{- range include "belfry.shards" . | fromJsonArray }}
---
# The metrics port needs no token, so no Service exposes it.
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  labels: {{- include "belfry.shardLabels" (list $ .) | nindent 4 }}
  annotations: {{ merge (dict) (.serviceAnnotations | default dict) $.Values.service.annotations | toJson }}
spec:
  type: {{ $.Values.service.type }}
  selector: {{- include "belfry.shardLabels" (list $ .) | nindent 4 }}
  ports:
    - {name: grpc, port: 7420, targetPort: grpc}
    - {name: web, port: 7421, targetPort: http}
{{- end }}
