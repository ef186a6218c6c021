using System;
using System.Collections.Generic;

// As much of Unity's API as the sample uses, so that the sample can be compiled and run without it.
namespace UnityEngine
{
    public enum PrimitiveType { Capsule }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;

        public static Quaternion Euler(float x, float y, float z) =>
            new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public sealed class Transform
    {
        public Vector3 position;
        public Quaternion rotation;

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);
    }

    public sealed class GameObject
    {
        public static readonly List<GameObject> All = new List<GameObject>();

        public readonly Transform transform = new Transform();
        public string name;

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            All.Add(new GameObject());
            return All[^1];
        }
    }

    public class MonoBehaviour
    {
        public readonly Transform transform = new Transform();

        public static void Destroy(GameObject target) => GameObject.All.Remove(target);
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
    }
}
